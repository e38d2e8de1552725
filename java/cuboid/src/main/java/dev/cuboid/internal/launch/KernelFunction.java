package dev.cuboid.internal.launch;

import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.driver.DeviceAttribute;
import dev.cuboid.internal.driver.DriverFunction;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.queue.StreamQueue;
import dev.cuboid.internal.queue.Submission;
import dev.cuboid.internal.signature.Kind;
import dev.cuboid.internal.signature.Parameter;
import dev.cuboid.internal.signature.Signature;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One kernel of a {@link LoadedProgram}, with all that its launches need to know. */
public final class KernelFunction {
  private final LoadedProgram program;
  private final String name;
  private final DriverFunction function;
  private final int mostThreads;

  /** Null for a cubin, if the driver is too old to describe it. */
  private final @Nullable Signature signature;

  private volatile int sharedBytesAllowed;

  // Most launches repeat the one before. Threads may race for these, as they are immutable.
  private @Nullable Covering lastCovering;
  private @Nullable Residency lastResidency;

  private record Covering(Extent threads, LaunchConfig config) {}

  private record Residency(int threads, int blocks) {}

  KernelFunction(
      LoadedProgram program, String name, DriverFunction function, @Nullable Signature known) {
    this.program = program;
    this.name = name;
    this.function = function;
    this.mostThreads = function.mostThreads();
    this.sharedBytesAllowed = function.allowedDynamicSharedBytes();
    this.signature =
        known != null
            ? known
            : function.parameters().map(slots -> signatureOf(name, slots)).orElse(null);
  }

  private static Signature signatureOf(String name, List<DriverFunction.Slot> slots) {
    List<Parameter> parameters =
        slots.stream().map(it -> new Parameter(it.offset(), it.size(), Kind.UNKNOWN)).toList();
    return new Signature(name, parameters, null);
  }

  public String name() {
    return name;
  }

  public int mostThreads() {
    return mostThreads;
  }

  /** The most blocks of a size that the whole device runs at once. */
  public int residentBlocks(int threads) {
    Residency last = lastResidency;
    if (last == null || last.threads() != threads) {
      last =
          new Residency(threads, program.lifetime.get(() -> function.residentBlocks(threads, 0)));
      lastResidency = last;
    }
    return last.blocks();
  }

  /** The grid and block for at least one thread at each position of an extent. */
  public LaunchConfig covering(Extent threads) {
    Covering last = lastCovering;
    if (last == null || !last.threads().equals(threads)) {
      Extent required = signature == null ? null : signature.requiredBlock();
      Extent block = required != null ? required : Blocks.choose(threads, mostThreads);
      last = new Covering(threads, LaunchConfig.covering(threads, block));
      lastCovering = last;
    }
    return last.config();
  }

  /** Checks the shape and the arguments, and queues the launch. */
  public void launch(StreamQueue stream, LaunchConfig config, @Nullable Object[] arguments) {
    Signature expected = signature != null ? signature : Arguments.signatureOf(name, arguments);
    try (Submission launch = stream.begin();
        Scratch scratch = Scratch.open()) {
      launch.hold(program.lifetime);
      prepareFor(config);
      int size = expected.bytes();
      long packed = scratch.allocate(size);
      new Arguments(launch, scratch).pack(name, expected, arguments, packed);
      program.references.addTo(launch);
      if (launch.claimTurn()) {
        function.launch(config, stream.rawHandle(), scratch, packed, size);
      } else {
        byte[] saved = new byte[size];
        scratch.buffer(packed, size).get(saved);
        launch.submit(() -> function.launch(config, stream.rawHandle(), saved));
      }
    }
  }

  /** Checks a launch against this kernel's limits, and raises that on shared memory if need be. */
  private void prepareFor(LaunchConfig config) {
    if (config.block().elements() > mostThreads) {
      throw new IllegalArgumentException(
          "kernel %s: a block of %s threads is over its limit of %d"
              .formatted(name, config.block(), mostThreads));
    }
    Extent required = signature == null ? null : signature.requiredBlock();
    if (required != null && !required.equals(config.block())) {
      throw new IllegalArgumentException(
          "kernel %s needs blocks of %s threads, not %s".formatted(name, required, config.block()));
    }
    if (config.sharedBytes() > sharedBytesAllowed) {
      allowSharedBytes(config.sharedBytes());
    }
  }

  private synchronized void allowSharedBytes(int bytes) {
    int most =
        program.context.attribute(DeviceAttribute.MOST_SHARED_BYTES) - function.staticSharedBytes();
    if (bytes > most) {
      throw new IllegalArgumentException(
          "kernel %s: %d bytes of dynamic shared memory are over its limit of %d on this device"
              .formatted(name, bytes, most));
    }
    // Always the most, so that another name for the same function never lowers it.
    function.allowDynamicSharedBytes(most);
    sharedBytesAllowed = most;
  }
}
