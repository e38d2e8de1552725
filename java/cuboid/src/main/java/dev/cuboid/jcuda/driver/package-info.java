/** The CUDA driver API, call for call. Start at {@link dev.cuboid.jcuda.driver.JCudaDriver}. */
@NullMarked
package dev.cuboid.jcuda.driver;

import org.jspecify.annotations.NullMarked;
