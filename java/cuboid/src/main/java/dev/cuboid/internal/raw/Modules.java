package dev.cuboid.internal.raw;

import static dev.cuboid.internal.natives.CuConst.CU_LIBRARY_BINARY_IS_PRESERVED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.JITOptions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The ways to hand the driver an image: PTX, a cubin or a fat binary. */
public final class Modules {
  private Modules() {}

  /** An image that the driver copies. PTX need not end with a zero byte. */
  public static long image(Call call, Pointer image) {
    Target target = Pointers.target(image);
    return PointerArguments.terminated(call, target, target.remaining(), "image");
  }

  /** The image of a library, which an option can tell the driver to go on using. */
  public static long libraryImage(Call call, Pointer image, int @Nullable [] options, int count) {
    boolean preserved =
        options != null
            && Arrays.stream(options)
                .limit(Math.max(count, 0))
                .anyMatch(option -> option == CU_LIBRARY_BINARY_IS_PRESERVED);
    return preserved ? PointerArguments.kept(call, image, "code") : image(call, image);
  }

  public static int cuModuleLoadData(Call call, CUmodule module, String image) {
    return cuModuleLoadData(call, module, image.getBytes(UTF_8));
  }

  public static int cuModuleLoadData(Call call, CUmodule module, byte[] image) {
    return Cu.cuModuleLoadData(HandleCodec.output(call, module), call.scratch().bytes(image));
  }

  public static int cuModuleLoadFatBinary(Call call, CUmodule module, byte[] image) {
    return Cu.cuModuleLoadFatBinary(HandleCodec.output(call, module), call.scratch().bytes(image));
  }

  public static int cuModuleLoadDataEx(
      Call call,
      CUmodule module,
      String image,
      int count,
      int @Nullable [] options,
      @Nullable Pointer values) {
    return Cu.cuModuleLoadDataEx(
        HandleCodec.output(call, module),
        call.scratch().string(image),
        count,
        ArrayArguments.pass(call, options, count, Access.IN, "options"),
        JitArguments.table(call, values, options, count));
  }

  public static int cuModuleLoadDataJIT(
      Call call, CUmodule module, Pointer image, @Nullable JITOptions options) {
    JitArguments jit = new JitArguments(call, options);
    call.afterwards(jit::readBack);
    return Cu.cuModuleLoadDataEx(
        HandleCodec.output(call, module), image(call, image), jit.count, jit.keys, jit.values);
  }
}
