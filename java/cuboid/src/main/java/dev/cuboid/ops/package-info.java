/**
 * Built-in operations on images and volumes: see {@link dev.cuboid.ops.Ops}. They are written
 * against the public API alone, and their kernels ship as PTX.
 */
@NullMarked
package dev.cuboid.ops;

import org.jspecify.annotations.NullMarked;
