/**
 * What every file format needs: a new file that takes its name only when complete, an input whose
 * changes show, and failures that name the user's path. Nothing here knows of devices.
 */
@NullMarked
package dev.cuboid.internal.files;

import org.jspecify.annotations.NullMarked;
