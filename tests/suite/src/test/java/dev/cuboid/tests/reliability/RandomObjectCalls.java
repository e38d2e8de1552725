package dev.cuboid.tests.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Boundary;
import dev.cuboid.Device;
import dev.cuboid.DeviceBuffer;
import dev.cuboid.DriverException;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.GpuEvent;
import dev.cuboid.GpuStream;
import dev.cuboid.GridBuilder;
import dev.cuboid.HostVolume;
import dev.cuboid.Kernel;
import dev.cuboid.LaunchConfig;
import dev.cuboid.Program;
import dev.cuboid.RawFile;
import dev.cuboid.Sampling;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.bricks.BrickFunction;
import dev.cuboid.bricks.BrickStore;
import dev.cuboid.bricks.Bricks;
import dev.cuboid.bricks.Halo;
import dev.cuboid.ops.Affine;
import dev.cuboid.ops.Axis;
import dev.cuboid.ops.Images;
import dev.cuboid.ops.Interpolation;
import dev.cuboid.ops.Ops;
import dev.cuboid.ops.Projection;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Calls the objects' public methods, found by reflection, with arguments drawn from a pool of good
 * and bad ones. A call may work or be refused, but only with a documented exception.
 */
final class RandomObjectCalls {
  private static final List<Class<?>> TYPES =
      List.of(
          Affine.class,
          Array2D.class,
          Boundary.class,
          BrickStore.class,
          Bricks.class,
          Device.class,
          DeviceBuffer.class,
          GpuEvent.class,
          GpuStream.class,
          GridBuilder.class,
          Halo.class,
          HostVolume.class,
          Images.class,
          Kernel.class,
          LaunchConfig.class,
          Ops.class,
          Program.class,
          RawFile.class,
          Sampling.class,
          Volume3D.class);

  /** Closing would empty the pool, compiling is slow, and a made-up handle is undefined. */
  private static final Set<String> LEFT_OUT = Set.of("close", "compile", "wrapArray");

  private static final Extent SIZE = new Extent(3, 2, 2);

  private final SplittableRandom random = BadCallsTest.seededRandom();
  private final List<Object> pool = new ArrayList<>();
  private final Map<Class<?>, List<Object>> byType = new HashMap<>();
  private final Map<String, String> faults = new TreeMap<>();

  public static void main(String[] arguments) throws Exception {
    new RandomObjectCalls().run(Integer.parseInt(arguments[0]), Path.of(arguments[1]));
  }

  private void run(int refusals, Path folder) throws Exception {
    Device gpu = Device.open();
    addValues();
    addDescriptions(folder);
    addObjects(gpu);
    addObjects(Device.open(Device.count() - 1));
    int firstClosed = pool.size();
    addObjects(Device.open());
    for (Object object : pool.subList(firstClosed, pool.size())) {
      closeIfCloseable(object);
    }
    Volume3D bystander = Volume3D.builder(gpu, SIZE).build();
    bystander.upload(Fixtures.ramp(SIZE, 1));
    List<String> open = gpu.openObjects();

    List<Method> methods = methods();
    int calls = 0;
    for (int refused = 0; refused < refusals; calls++) {
      refused += isRefused(methods.get(calls % methods.size())) ? 1 : 0;
    }
    System.out.printf(
        "%d of %d calls to %d methods were refused%n", refusals, calls, methods.size());
    assertTrue(faults.isEmpty(), String.join("\n", faults.values()));
    assertTrue(calls > refusals * 1.1, "too few calls got past the checks");
    Job.assertHolds(Fixtures.ramp(SIZE, 1), bystander);
    assertEquals(open, gpu.openObjects());
  }

  private static List<Method> methods() {
    return TYPES.stream()
        .flatMap(type -> Arrays.stream(type.getMethods()))
        .filter(method -> method.getDeclaringClass() != Object.class)
        .filter(method -> !LEFT_OUT.contains(method.getName()))
        .distinct()
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  private void addValues() {
    Collections.addAll(pool, 0, 0, 1, 1, 1, 2, 2, 3, 3, 12, -1, 1 << 30);
    Collections.addAll(pool, Integer.MIN_VALUE, Integer.MAX_VALUE);
    Collections.addAll(pool, 0L, 12L, 512L, -512L, 1L << 62, Long.MIN_VALUE, Long.MAX_VALUE);
    Collections.addAll(pool, "", "add", "\0", "%s", 1f, 1.0, Double.NaN);
    for (int length : new int[] {0, 1, 4, 6, 12, 13}) {
      Collections.addAll(pool, new float[length], new double[length], new int[length]);
      Collections.addAll(pool, new short[length], new byte[length], IntBuffer.allocate(length));
      Collections.addAll(pool, FloatBuffer.allocate(length), ByteBuffer.allocateDirect(4 * length));
      pool.add(ByteBuffer.allocateDirect(4 * length).asReadOnlyBuffer());
    }
    Collections.addAll(pool, new float[0][], new float[2][], new float[2][3], new float[2][6]);
    Collections.addAll(pool, new float[2][2][3], new float[2][2][], new float[2][0][0]);
    Collections.addAll(pool, new double[] {Double.NaN}, new double[] {-1e300}, new String[2]);
    Collections.addAll(pool, SIZE, new Extent(1, 1), HostVolume.of(new float[12], 3, 2, 2));
    Collections.addAll(
        pool, LaunchConfig.of(SIZE, SIZE), LaunchConfig.of(SIZE, new Extent(99, 99)));
    Collections.addAll(pool, Sampling.nearest(), Sampling.linear().withNormalizedValues());
    Stream.of(Storage.values(), ElementType.values(), Sampling.AddressMode.values())
        .forEach(constants -> Collections.addAll(pool, constants));
  }

  /** What operations, raw files and bricks take. Every path lies in the folder. */
  private void addDescriptions(Path folder) throws IOException {
    Collections.addAll(pool, "a", "a / b", 0.0, -1.0, 1e300, new double[] {1, 2, 1});
    Collections.addAll(pool, Boundary.MIRROR, Boundary.constant(-1e300), Halo.NONE, Halo.of(2));
    Collections.addAll(pool, Affine.IDENTITY, Affine.translation(0.5, -1e9, 0), Halo.of(1 << 28));
    Collections.addAll(pool, new Axis[] {Axis.Y, Axis.X}, new Axis[] {Axis.X, Axis.Z, Axis.Y});
    Stream.of(Axis.values(), Interpolation.values(), Projection.values())
        .forEach(constants -> Collections.addAll(pool, constants));
    pool.add(new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB));

    for (Path path :
        List.of(
            folder,
            folder.resolve("absent/new.raw"),
            Files.write(folder.resolve("old.raw"), new byte[48]))) {
      RawFile file = RawFile.of(path, SIZE, ElementType.FLOAT32);
      Collections.addAll(pool, path, file, BrickStore.of(file));
    }
    BrickStore array = BrickStore.of(new float[12], 3, 2, 2);
    BrickFunction<?> nothing = brick -> {};
    Collections.addAll(pool, ByteOrder.BIG_ENDIAN, array, nothing, Bricks.in3D());
    pool.add(Bricks.in2D().withInput(array, Halo.of(1), Boundary.WRAP).withOutput(array));
  }

  private void addObjects(Device gpu) {
    Program program = gpu.compile(Fixtures.SOURCE);
    GpuStream stream = gpu.newStream();
    Collections.addAll(pool, gpu, program, program.kernel("add"), stream, stream.record());
    for (Storage storage : Storage.values()) {
      GridBuilder<Volume3D> builder = Volume3D.builder(gpu, SIZE).withStorage(storage);
      Volume3D volume = builder.build();
      Collections.addAll(pool, builder, volume, volume.slice(1), volume.on(stream));
      Collections.addAll(pool, volume.region(1, 1, 1, 1, 1, 1), new Object[] {volume, volume, 1f});
    }
    Array2D image =
        Array2D.builder(gpu, 3, 2).withElementType(ElementType.INT16).withChannels(2).build();
    Collections.addAll(pool, image, image.address(), DeviceBuffer.zeros(gpu, 12));
    Collections.addAll(pool, List.of(image), BrickStore.of(image));
    // The device keeps the room that its first statistic needs.
    assertEquals(0, Ops.sum(image));
  }

  private boolean isRefused(Method method) throws Exception {
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    Object receiver = isStatic ? null : draw(method.getDeclaringClass());
    Object[] arguments =
        Arrays.stream(method.getParameterTypes())
            .map(type -> !type.isPrimitive() && random.nextInt(20) == 0 ? null : draw(type))
            .toArray();
    try {
      Object result = method.invoke(receiver, arguments);
      if (result instanceof CompletableFuture<?> future) {
        future.join();
      } else if (pool.stream().noneMatch(pooled -> pooled == result)) {
        closeIfCloseable(result);
      }
      return false;
    } catch (InvocationTargetException wrapper) {
      Throwable thrown = wrapper.getCause();
      if (!isDocumented(thrown, arguments)) {
        String call = receiver + "." + method.getName() + Arrays.deepToString(arguments);
        faults.put(
            method + " " + thrown.getClass(),
            call + ": " + thrown + " at " + thrown.getStackTrace()[0]);
      }
      return true;
    }
  }

  private static boolean isDocumented(Throwable thrown, Object[] arguments) {
    if (thrown instanceof NullPointerException) {
      return Arrays.asList(arguments).contains(null);
    } else if (thrown instanceof DriverException failure) {
      return failure.codeName().matches("CUDA_ERROR_(OUT_OF_MEMORY|INVALID_(IMAGE|PTX))");
    } else if (thrown instanceof IOException) {
      return thrown.getMessage() != null;
    } else if (thrown instanceof UnsupportedOperationException) {
      return thrown.getMessage().contains("Java 22");
    }
    Set<Class<?>> refusals =
        Set.of(
            IllegalArgumentException.class,
            IndexOutOfBoundsException.class,
            IllegalStateException.class);
    return refusals.contains(thrown.getClass()) && thrown.getMessage() != null;
  }

  /** Returns null for a type that the pool has none of. */
  private Object draw(Class<?> type) {
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    List<Object> fitting =
        byType.computeIfAbsent(boxed, key -> pool.stream().filter(key::isInstance).toList());
    return fitting.isEmpty() ? null : fitting.get(random.nextInt(fitting.size()));
  }

  private static void closeIfCloseable(Object object) throws Exception {
    if (object instanceof AutoCloseable closeable) {
      closeable.close();
    }
  }
}
