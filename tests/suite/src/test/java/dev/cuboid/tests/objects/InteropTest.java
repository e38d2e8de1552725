package dev.cuboid.tests.objects;

import static dev.cuboid.tests.support.Floats.poison;
import static dev.cuboid.tests.support.Floats.ramp;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.CurrentContext;
import dev.cuboid.Device;
import dev.cuboid.Storage;
import dev.cuboid.Volume3D;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUcontext;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.junit.CuboidTest;
import org.junit.jupiter.api.Test;

/** The objects hand out raw handles, and wrap memory that the raw layer owns. */
@CuboidTest
class InteropTest {
  private static float[] readRaw(Device gpu, long address, int count) {
    float[] values = poison(count);
    try (CurrentContext current = gpu.makeCurrent()) {
      assertEquals(
          0,
          JCudaDriver.cuMemcpyDtoH(
              Pointer.to(values), Interop.wrap(new CUdeviceptr(), address), 4L * count));
    }
    return values;
  }

  @Test
  void rowsLieOnePitchApart(Device gpu) {
    try (Array2D image = Array2D.of(gpu, new float[] {1, 2, 3, 4, 5, 6}, 3, 2)) {
      assertTrue(image.pitch() >= 12);
      assertArrayEquals(new float[] {4, 5, 6}, readRaw(gpu, image.address() + image.pitch(), 3));
      assertArrayEquals(new float[] {5}, readRaw(gpu, image.region(1, 1, 1, 1).denseAddress(), 1));
    }
  }

  @Test
  void onlyGaplessDataHasADenseAddress(Device gpu) {
    var wrong = IllegalStateException.class;
    try (Volume3D pitched = Volume3D.of(gpu, ramp(24), 2, 3, 4);
        Volume3D dense = pitched.copy(Storage.DENSE);
        Volume3D array = pitched.copy(Storage.CUDA_ARRAY)) {
      assertArrayEquals(ramp(24), readRaw(gpu, dense.denseAddress(), 24));
      assertEquals(dense.address() + 2 * dense.slicePitch(), dense.slice(2).denseAddress());
      assertRefused(wrong, pitched::denseAddress, "copy(Storage.DENSE)");
      assertRefused(wrong, dense.region(0, 0, 0, 2, 2, 2)::denseAddress, "gaps");
      assertRefused(wrong, array::address, "no address");
      assertRefused(wrong, array.slice(0)::arrayHandle, "not a whole CUDA array");
      assertRefused(wrong, dense::arrayHandle, "not a whole CUDA array");
    }
  }

  @Test
  void theOnlySliceOfAVolumeIsNoWholeArray(Device gpu) {
    try (Volume3D thin = Volume3D.builder(gpu, 2, 2, 1).withStorage(Storage.CUDA_ARRAY).build()) {
      assertEquals(thin.arrayHandle(), thin.region(0, 0, 0, 2, 2, 1).arrayHandle());
      assertRefused(IllegalStateException.class, thin.slice(0)::arrayHandle, "not a whole");
    }
  }

  @Test
  void foreignMemoryIsSharedCheckedAndNotFreed(Device gpu) {
    CUdeviceptr memory = new CUdeviceptr();
    try (CurrentContext current = gpu.makeCurrent()) {
      assertEquals(0, JCudaDriver.cuMemAlloc(memory, 48));
      assertEquals(0, JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(ramp(12)), 48));
      long address = Interop.address(memory);
      var builder = Volume3D.builder(gpu, 2, 2, 2);
      try (Volume3D wrapped = builder.wrap(address, 12)) {
        assertArrayEquals(new float[] {0, 1, 3, 4, 6, 7, 9, 10}, wrapped.toFloatArray());
        wrapped.set(1, 1, 1, 50);
      }
      assertEquals(50, readRaw(gpu, address, 12)[10]);
      assertRefused(() -> builder.wrap(address, 16), "48 bytes");
      assertRefused(() -> builder.wrap(address, 4), "not 4");
      assertRefused(() -> builder.wrap(address + 2, 8), "multiples");
      assertRefused(() -> builder.wrap(address, 8, 20), "slice pitch 20");
      assertRefused(() -> builder.wrap(4096, 8), "0x1000");
      assertEquals(0, JCudaDriver.cuMemFree(memory));
    }
  }

  @Test
  void aWrappedAliasOverlapsItsOwnerSafely(Device gpu) {
    try (Array2D owner = Array2D.builder(gpu, 4000, 1).withStorage(Storage.DENSE).build();
        Array2D shifted = Array2D.builder(gpu, 3999, 1).wrap(owner.address() + 4, 4 * 3999)) {
      owner.upload(ramp(4000));
      owner.region(0, 0, 3999, 1).copyTo(shifted);
      assertArrayEquals(ramp(3999), shifted.toFloatArray());
    }
  }

  @Test
  void aForeignArrayMustMatchItsDescription(Device gpu) {
    var builder = Array2D.builder(gpu, 3, 2).withStorage(Storage.CUDA_ARRAY);
    try (Array2D owner = builder.build();
        Array2D wrapped = builder.wrapArray(owner.arrayHandle())) {
      wrapped.upload(ramp(6));
      assertArrayEquals(ramp(6), owner.toFloatArray());
      assertRefused(
          () -> builder.withChannels(2).wrapArray(owner.arrayHandle()), "1 channels", "2-channel");
    }
  }

  @Test
  void objectsLeaveTheThreadsContextAsItWas(Device gpu) {
    CUcontext before = currentContext();
    try (Array2D image = Array2D.of(gpu, ramp(6), 3, 2)) {
      assertEquals(5, image.get(2, 1));
      assertEquals(before, currentContext());
      try (CurrentContext current = gpu.makeCurrent()) {
        assertEquals(gpu.contextHandle(), Interop.address(currentContext()));
      }
    }
    assertEquals(before, currentContext());
  }

  private static CUcontext currentContext() {
    CUcontext context = new CUcontext();
    assertEquals(0, JCudaDriver.cuCtxGetCurrent(context));
    return context;
  }
}
