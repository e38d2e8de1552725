/** Times Cuboid beside its peers and the hardware's limit, in one run. */
@NullMarked
package dev.cuboid.benchmarks;

import org.jspecify.annotations.NullMarked;
