/** Bricks as Spark tasks. Start at {@link dev.cuboid.spark.SparkBricks}. */
@NullMarked
package dev.cuboid.spark;

import org.jspecify.annotations.NullMarked;
