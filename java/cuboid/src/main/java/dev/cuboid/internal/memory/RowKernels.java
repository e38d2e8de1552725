package dev.cuboid.internal.memory;

import dev.cuboid.DriverException;
import dev.cuboid.Extent;
import dev.cuboid.LaunchConfig;
import dev.cuboid.internal.driver.Context;
import dev.cuboid.internal.driver.DriverFunction;
import dev.cuboid.internal.driver.DriverModule;
import dev.cuboid.internal.kernels.CopyCu;
import dev.cuboid.internal.kernels.ShippedKernel;
import dev.cuboid.internal.lifetime.Lifetime;
import dev.cuboid.internal.lifetime.Lifetime.Owner;
import dev.cuboid.internal.queue.Submission;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Launches copy.cu, which copies and zeroes pitched rows faster than the driver does.
 *
 * <p>The kernels are only a faster way. Each method returns false where they do not serve, and the
 * caller then asks the driver: for a small box, which is not worth loading a kernel for, for one of
 * more than 32 GiB, when no device is open to own the kernels, and when they cannot be loaded.
 */
public final class RowKernels {
  private static final long LEAST_BYTES = 1 << 20;
  private static final Extent BLOCK = new Extent(CopyCu.THREADS, 1);

  private final Context context;

  // This object's monitor guards these. An empty entry is a kernel that failed to load.
  private final Map<ShippedKernel, Optional<Loaded>> kernels = new HashMap<>();
  private int openDevices;

  private record Loaded(DriverFunction function, Lifetime lifetime) {}

  private RowKernels(Context context) {
    this.context = context;
  }

  public static RowKernels of(Context context) {
    return context.part(RowKernels.class, RowKernels::new);
  }

  /** Submits a copy between boxes in linear device memory that share no byte. */
  boolean tryCopy(Box from, Box to, Submission copy) {
    Allocation target = to.memory();
    boolean isAligned = (to.address() | target.pitch()) % CopyCu.PIECE == 0;
    long piecesPerRow = (to.rowBytes() + CopyCu.PIECE - 1) / CopyCu.PIECE + (isAligned ? 0 : 1);
    long pieces = piecesPerRow * to.rows();
    if (to.bytes() < LEAST_BYTES || pieces > Integer.MAX_VALUE || to.rowBytes() > 1 << 30) {
      return false;
    }
    ByteBuffer arguments =
        ByteBuffer.allocate(6 * Long.BYTES + 4 * Integer.BYTES).order(ByteOrder.nativeOrder());
    for (Box box : List.of(from, to)) {
      arguments.putLong(box.address());
      arguments.putLong(box.memory().pitch()).putLong(box.memory().slicePitch());
    }
    arguments.putInt((int) to.rowBytes()).putInt(to.extent().height());
    arguments.putInt((int) piecesPerRow).putInt((int) pieces);
    return trySubmit(CopyCu.copyBox(), pieces, arguments.array(), copy);
  }

  /** Submits the zeroing of the first bytes of each row of a whole allocation, in whole pieces. */
  boolean tryZero(Box box, long rowBytes, Submission fill) {
    long piecesPerRow = rowBytes / CopyCu.PIECE;
    long pieces = piecesPerRow * box.rows();
    if (box.bytes() < LEAST_BYTES || pieces > Integer.MAX_VALUE) {
      return false;
    }
    ByteBuffer arguments =
        ByteBuffer.allocate(2 * Long.BYTES + 2 * Integer.BYTES).order(ByteOrder.nativeOrder());
    arguments.putLong(box.address()).putLong(box.memory().pitch());
    arguments.putInt((int) piecesPerRow).putInt((int) pieces);
    return trySubmit(CopyCu.zeroRows(), pieces, arguments.array(), fill);
  }

  private boolean trySubmit(
      ShippedKernel kernel, long pieces, byte[] arguments, Submission submission) {
    Optional<DriverFunction> function = hold(kernel, submission);
    if (function.isEmpty()) {
      return false;
    }
    Extent threads = new Extent((int) ((pieces + CopyCu.PIECES - 1) / CopyCu.PIECES), 1);
    LaunchConfig config = LaunchConfig.covering(threads, BLOCK);
    long stream = submission.stream().rawHandle();
    submission.submit(() -> function.get().launch(config, stream, arguments));
    return true;
  }

  private synchronized Optional<DriverFunction> hold(ShippedKernel kernel, Submission submission) {
    Optional<Loaded> loaded =
        openDevices == 0 ? Optional.empty() : kernels.computeIfAbsent(kernel, this::load);
    loaded.ifPresent(it -> submission.hold(it.lifetime()));
    return loaded.map(Loaded::function);
  }

  /** A driver whose PTX compiler is missing or switched off must still be able to copy. */
  private Optional<Loaded> load(ShippedKernel kernel) {
    Lifetime lifetime = null;
    try {
      DriverModule module = DriverModule.load(context, kernel.ptx());
      lifetime = new Lifetime(context, Owner.CUBOID, () -> "a copying kernel", module::unload);
      String name = kernel.function();
      return Optional.of(new Loaded(module.function(name, name).orElseThrow(), lifetime));
    } catch (DriverException cannotLoad) {
      if (lifetime != null) {
        lifetime.close();
      }
      return Optional.empty();
    }
  }

  /** The kernels stay loaded only while a device is open, since they keep the context alive. */
  public synchronized void deviceOpened() {
    openDevices++;
  }

  public void deviceClosed() {
    List<Optional<Loaded>> unloading;
    synchronized (this) {
      openDevices--;
      unloading = List.copyOf(kernels.values());
      kernels.clear();
    }
    unloading.forEach(loaded -> loaded.ifPresent(it -> it.lifetime().close()));
  }
}
