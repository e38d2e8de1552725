/**
 * Built-in operations on images and volumes: see {@link dev.cuboid.ops.Ops}. Their kernels ship as
 * PTX.
 */
@NullMarked
package dev.cuboid.ops;

import org.jspecify.annotations.NullMarked;
