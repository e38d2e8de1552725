package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.NativeLibrary;
import dev.cuboid.internal.natives.Scratch;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/** One native call in the making: its scratch memory, and what must happen when it returns. */
public final class Call implements AutoCloseable {
  private final String function;
  private final Scratch scratch = Scratch.open();
  private final List<Object> kept = new ArrayList<>();
  private final List<Runnable> afterwards = new ArrayList<>();
  private final List<Runnable> undoing = new ArrayList<>();
  private boolean succeeded;

  private Call(String function) {
    this.function = function;
  }

  /** Starts a call, loading the driver if need be. The name is for messages. */
  public static Call open(String function) {
    NativeLibrary.load();
    return new Call(function);
  }

  public Scratch scratch() {
    return scratch;
  }

  /** Keeps the owner of native memory from being collected during the call. */
  public void keep(Object owner) {
    kept.add(owner);
  }

  /** Adds a step for {@link #finish}, whatever the result. */
  public void afterwards(Runnable step) {
    afterwards.add(step);
  }

  /** Adds a step for {@link #finish}, if the result is success. */
  public void onSuccess(Runnable step) {
    afterwards(
        () -> {
          if (succeeded) {
            step.run();
          }
        });
  }

  /** Adds a step for {@link #close}, if the call failed or was never made. */
  public void onFailure(Runnable step) {
    undoing.add(step);
  }

  /** Writes the outputs back into their Java objects, and returns the result code it is given. */
  public int finish(int result) {
    succeeded = result == 0;
    for (int i = 0; i < afterwards.size(); i++) {
      afterwards.get(i).run();
    }
    return result;
  }

  /** An exception whose message names this call and the argument. */
  public IllegalArgumentException refusal(String argument, String problem) {
    return new IllegalArgumentException(describe(argument, problem));
  }

  String describe(String argument, String problem) {
    return function + ": " + argument + " " + problem;
  }

  @Override
  public void close() {
    try {
      if (!succeeded) {
        undoing.forEach(Runnable::run);
      }
    } finally {
      scratch.close();
      Reference.reachabilityFence(kept);
    }
  }
}
