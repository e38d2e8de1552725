package dev.cuboid.tests.emulator;

import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_INVALID_HANDLE;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_INVALID_PTX;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_MISALIGNED_ADDRESS;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_NOT_PERMITTED;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_NOT_SUPPORTED;
import static dev.cuboid.jcuda.driver.CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU;
import static dev.cuboid.jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static dev.cuboid.jcuda.driver.JCudaDriver.CU_TRSA_OVERRIDE_FORMAT;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuArrayDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuEventDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuEventQuery;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGetErrorString;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphInstantiateWithFlags;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuGraphLaunch;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuIpcGetMemHandle;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuLaunchKernel;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemAllocPitch;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemFree;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemcpyDtoD;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleGetTexRef;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuModuleLoadData;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuTexRefSetAddress;
import static dev.cuboid.jcuda.driver.JCudaDriver.cuTexRefSetArray;
import static dev.cuboid.tests.support.ResultCodes.assertCode;
import static dev.cuboid.tests.support.ResultCodes.assertFails;
import static dev.cuboid.tests.support.ResultCodes.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.emulator.Emulator;
import dev.cuboid.jcuda.Interop;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUarray;
import dev.cuboid.jcuda.driver.CUdeviceptr;
import dev.cuboid.jcuda.driver.CUevent;
import dev.cuboid.jcuda.driver.CUfunction;
import dev.cuboid.jcuda.driver.CUgraph;
import dev.cuboid.jcuda.driver.CUgraphExec;
import dev.cuboid.jcuda.driver.CUipcMemHandle;
import dev.cuboid.jcuda.driver.CUmodule;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.jcuda.driver.CUtexref;
import dev.cuboid.jcuda.driver.JCudaDriver;
import dev.cuboid.tests.support.EmulatorOnly;
import dev.cuboid.tests.support.OwnContext;
import dev.cuboid.tests.support.TinyKernels;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Mistakes that the emulator catches, and what the exception says about each. */
@EmulatorOnly
class ChecksTest {
  private static final int ILLEGAL = CUDA_ERROR_ILLEGAL_ADDRESS;

  @AutoClose private final OwnContext gpu = new OwnContext();
  private final TinyKernels kernels = new TinyKernels();

  @AfterEach
  void restoreSettings() {
    Emulator.restoreSettings();
  }

  @Test
  void freshMemoryIsNotANumber() {
    for (int bits : gpu.download(gpu.allocate(4000), 1000)) {
      assertTrue(Float.isNaN(Float.intBitsToFloat(bits)));
    }
  }

  @Test
  void oneElementPastTheEndNamesKernelThreadLineAndAllocation() {
    ok(kernels.ramp(gpu.allocate(40), 0, 11, null));

    assertLaunchFails(
        ILLEGAL, "kernel ramp", "thread (10, 0, 0)", "tiny.cu:42", "cuMemAlloc #", "40 bytes");
  }

  @Test
  void anIndexOfMinusOneIsBlamedOnTheAllocationThatItMisses() {
    gpu.allocate(4);
    CUdeviceptr memory = gpu.allocate(40);
    gpu.allocate(4);
    ok(kernels.ramp(memory.withByteOffset(-4), 0, 1, null));

    assertLaunchFails(ILLEGAL, "offset -4", "40 bytes");
  }

  @Test
  void aNullPointerIsBlamedOnNoAllocation() {
    gpu.allocate(40);
    ok(kernels.ramp(new CUdeviceptr(), 0, 1, null));

    assertLaunchFails(ILLEGAL, "write at 0x0", "no allocation is there");
  }

  @Test
  void theExplanationReachesOtherThreads() {
    ok(kernels.ramp(gpu.allocate(40), 0, 11, null));
    assertCode(ILLEGAL, gpu.onAnotherThread(JCudaDriver::cuCtxSynchronize));

    String[] text = {null};
    ok(cuGetErrorString(ILLEGAL, text));
    assertTrue(text[0].contains("thread (10, 0, 0)"), text[0]);
  }

  @Test
  void useAfterFreeIsCaughtThoughMoreHasBeenAllocated() {
    CUdeviceptr freed = gpu.allocate(40);
    ok(cuMemFree(freed));
    gpu.allocate(40);
    ok(kernels.ramp(freed, 0, 1, null));

    assertLaunchFails(ILLEGAL, "kernel ramp", "freed");
  }

  @Test
  void aMisalignedStore() {
    ok(kernels.ramp(gpu.allocate(40).withByteOffset(2), 0, 1, null));

    assertLaunchFails(CUDA_ERROR_MISALIGNED_ADDRESS, "kernel ramp", "aligned");
  }

  @Test
  void treatingPitchedMemoryAsDenseIsALikelyPitchBug() {
    ok(kernels.ramp(threeByTwo(), 0, 6, null));

    assertLaunchFails(ILLEGAL, "thread (3, 0, 0)", "padding", "pitch");
  }

  @Test
  void thePaddingCheckCanBeSwitchedOffForOneLaunch() {
    CUdeviceptr image = threeByTwo();
    Emulator.setPaddingCheck(false);
    ok(kernels.ramp(image, 0, 6, null));
    Emulator.setPaddingCheck(true);

    assertArrayEquals(new int[] {0, 1, 2, 3, 4, 5}, gpu.download(image, 6));
  }

  @Test
  void aTextureWhoseArrayIsGone() {
    var image = new CUtexref();
    CUarray array = gpu.array(4, 4, 0, 0);
    ok(cuModuleGetTexRef(image, kernels.module, "image"));
    ok(cuTexRefSetArray(image, array, CU_TRSA_OVERRIDE_FORMAT));
    ok(cuArrayDestroy(array));
    ok(kernels.launch("fetch", 1, null, Pointer.to(gpu.allocate(4))));

    assertLaunchFails(ILLEGAL, "kernel fetch", "its array has been destroyed");
  }

  @Test
  void aLinearTextureMayEndInPartOfAnElement() {
    String ptx =
        """
        .global .texref line;
        .entry second(.param .u64 out) {
          .reg .b64 address;
          .reg .b32 r, g, b, a;
          ld.param.u64 address, [out];
          tex.1d.v4.f32.s32 {r, g, b, a}, [line, {1}];
          st.global.b32 [address], r;
        }
        """;
    var module = new CUmodule();
    var second = new CUfunction();
    var line = new CUtexref();
    CUdeviceptr out = gpu.allocate(4);
    ok(cuModuleLoadData(module, TinyKernels.HEADER + ptx));
    ok(cuModuleGetFunction(second, module, "second"));
    ok(cuModuleGetTexRef(line, module, "line"));
    ok(cuTexRefSetAddress(new long[1], line, gpu.upload(7, 8, 9), 10));
    ok(cuLaunchKernel(second, 1, 1, 1, 1, 1, 1, 0, null, Pointer.to(Pointer.to(out)), null));

    assertArrayEquals(new int[] {8}, gpu.download(out, 1));
  }

  @Test
  void aGraphThatOutlivesItsMemory() {
    CUdeviceptr memory = gpu.allocate(4);
    CUstream stream = gpu.stream(0);
    var graph = new CUgraph();
    var executable = new CUgraphExec();
    ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    ok(cuMemsetD32Async(memory, 0, 1, stream));
    ok(cuStreamEndCapture(stream, graph));
    ok(cuGraphInstantiateWithFlags(executable, graph, 0));
    ok(cuGraphDestroy(graph));
    ok(cuMemFree(memory));
    ok(cuGraphLaunch(executable, stream));

    assertLaunchFails(ILLEGAL, "cuMemAlloc #", "has been freed");
    ok(cuGraphExecDestroy(executable));
  }

  @Test
  void aCopyThatDoesNotFitGivesTheNumbers() {
    CUdeviceptr to = gpu.allocate(40).withByteOffset(8);
    CUdeviceptr from = gpu.allocate(40);

    assertFails(
        CUDA_ERROR_INVALID_VALUE,
        () -> cuMemcpyDtoD(to, from, 36),
        "36 bytes at offset 8",
        "40 bytes");
  }

  @Test
  void aDestroyedHandleIsAnErrorAndNotACrash() {
    CUevent event = gpu.event();
    CUevent stale = Interop.wrap(new CUevent(), Interop.address(event));
    ok(cuEventDestroy(event));

    assertFails(CUDA_ERROR_INVALID_HANDLE, () -> cuEventQuery(stale), "is no live Event");
  }

  @Test
  void aHostFunctionMayNotCallTheDriver() {
    var code = new AtomicInteger(-1);
    ok(cuLaunchHostFunc(gpu.stream(0), unused -> code.set(cuCtxSynchronize()), null));
    ok(cuCtxSynchronize());

    assertCode(CUDA_ERROR_NOT_PERMITTED, code.get());
  }

  @Test
  void aCubinIsRefusedByName() {
    byte[] cubin = {0x7f, 'E', 'L', 'F', 2, 1, 1, 0};

    assertFails(
        CUDA_ERROR_NO_BINARY_FOR_GPU, () -> cuModuleLoadData(new CUmodule(), cubin), "cubin");
  }

  @Test
  void anUnsupportedInstructionIsRefusedByNameAndLine() {
    String ptx = TinyKernels.HEADER + ".entry k() {\n  wgmma.fence.sync.aligned;\n}";

    assertFails(
        CUDA_ERROR_INVALID_PTX, () -> cuModuleLoadData(new CUmodule(), ptx), "line 5", "wgmma");
  }

  @Test
  void aCallThatIsNotEmulatedSaysSo() {
    CUdeviceptr memory = gpu.allocate(4);

    assertFails(
        CUDA_ERROR_NOT_SUPPORTED,
        () -> cuIpcGetMemHandle(new CUipcMemHandle(), memory),
        "cuIpcGetMemHandle");
  }

  private static CUdeviceptr threeByTwo() {
    var image = new CUdeviceptr();
    ok(cuMemAllocPitch(image, new long[1], 12, 2, 4));
    return image;
  }

  private static void assertLaunchFails(int code, String... phrases) {
    assertFails(code, JCudaDriver::cuCtxSynchronize, phrases);
  }
}
