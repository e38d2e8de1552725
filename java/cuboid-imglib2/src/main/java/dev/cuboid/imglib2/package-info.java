/** ImgLib2 images for bricks. Start at {@link dev.cuboid.imglib2.ImgLib2}. */
@NullMarked
package dev.cuboid.imglib2;

import org.jspecify.annotations.NullMarked;
