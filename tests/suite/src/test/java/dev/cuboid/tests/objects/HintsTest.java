package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cuboid.Array2D;
import dev.cuboid.CompileException;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.Kernel;
import dev.cuboid.RawFile;
import dev.cuboid.junit.CuboidTest;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A common mistake is answered with the way out. */
@CuboidTest
class HintsTest {
  @Test
  void aCopyAcrossTypesNamesTheConversion(Device gpu, @TempDir Path folder) throws IOException {
    try (Array2D floats = Array2D.zeros(gpu, 2, 2);
        Array2D shorts = Array2D.builder(gpu, 2, 2).withElementType(ElementType.INT16).build()) {
      RawFile file = RawFile.of(folder.resolve("a.raw"), shorts.extent(), ElementType.INT16);
      file.write(shorts);
      assertRefused(() -> shorts.copyTo(floats), "Ops.convert");
      assertRefused(shorts::toFloatArray, "Ops.convert");
      assertRefused(() -> shorts.upload(new float[4]), "Ops.convert");
      assertRefused(() -> file.readInto(floats), "Ops.convert");
    }
  }

  @Test
  @Tag("nvrtc")
  void anUnsignedParameterTakesJavasSignedType(Device gpu) {
    Kernel kernel = gpu.compile("__global__ void k(unsigned short n) {}").kernel("k");
    assertRefused(() -> kernel.launch(new Extent(1, 1), 40_000), "a short", "cast", "unsigned");
  }

  @Test
  @Tag("nvrtc")
  void aMissingIncludeAndAFileNameAreRecognised(Device gpu) {
    String kernel = "__global__ void k(cuboid::View2D<float> image) { oops; }";
    assertRefused(CompileException.class, () -> gpu.compile(kernel), "#include <cuboid.cuh>");
    assertRefused(CompileException.class, () -> gpu.compile("my kernels/blur.cu"), "its Path");
    CompileException other =
        assertThrows(CompileException.class, () -> gpu.compile("#include <cuboid.cuh>\n" + kernel));
    assertFalse(other.getMessage().contains("Hint"), other.getMessage());
  }
}
