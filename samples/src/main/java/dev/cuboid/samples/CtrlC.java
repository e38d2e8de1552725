package dev.cuboid.samples;

import java.util.concurrent.CompletableFuture;

/** Holds the JVM's exit back until closed, so that a run can stop and delete its partial file. */
final class CtrlC implements AutoCloseable {
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile boolean wasPressed;

  CtrlC() {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  wasPressed = true;
                  closed.join();
                }));
  }

  boolean wasPressed() {
    return wasPressed;
  }

  @Override
  public void close() {
    closed.complete(true);
  }
}
