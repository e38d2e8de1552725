/**
 * Stream order, asynchronous copies, graph capture, and who is told of a failure. {@link
 * dev.cuboid.internal.queue.Backlog} states the model.
 */
@NullMarked
package dev.cuboid.internal.queue;

import org.jspecify.annotations.NullMarked;
