package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_CLOCK_RATE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_COMPUTE_MODE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_ECC_ENABLED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_GPU_OVERLAP;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_INTEGRATED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_PITCH;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_PCI_BUS_ID;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_TCC_DRIVER;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS;
import static dev.cuboid.internal.natives.CuConst.CU_DEVICE_ATTRIBUTE_WARP_SIZE;
import static dev.cuboid.internal.natives.RuntimeConst.CUDART_VERSION;
import static dev.cuboid.internal.runtime.Failure.check;
import static dev.cuboid.internal.runtime.Failure.require;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static dev.cuboid.jcuda.runtime.cudaError.cudaSuccess;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.ArrayArguments;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.jcuda.runtime.cudaDeviceProp;
import dev.cuboid.jcuda.runtime.cudaUUID;
import java.util.Arrays;

/** Gathers a device's attributes into a {@link cudaDeviceProp}. */
public final class DeviceProperties {
  private final Scratch scratch;
  private final int device;

  private DeviceProperties(Scratch scratch, int device) {
    this.scratch = scratch;
    this.device = device;
  }

  public static int cudaRuntimeGetVersion(Call call, int[] version) {
    long result = ArrayArguments.pass(call, version, 1, Access.OUT, "runtimeVersion");
    call.scratch().putInt(result, CUDART_VERSION);
    return cudaSuccess;
  }

  public static int cudaGetDeviceProperties(Call call, cudaDeviceProp into, int device) {
    DeviceProperties reader = new DeviceProperties(call.scratch(), device);
    reader.readNameAndSize(into);
    reader.readIdentity(into);
    reader.readExecution(into);
    reader.readMemory(into);
    reader.readTextures(into);
    reader.readSurfaces(into);
    return cudaSuccess;
  }

  /** Picks the first of the devices that meet the most wishes for name, capability and memory. */
  public static int cudaChooseDevice(Call call, int[] device, cudaDeviceProp wanted) {
    long result = ArrayArguments.pass(call, device, 1, Access.OUT, "device");
    long count = call.scratch().allocate(Integer.BYTES);
    check(Cu.cuDeviceGetCount(count));
    int bestScore = -1;
    for (int ordinal = 0; ordinal < call.scratch().getInt(count); ordinal++) {
      cudaDeviceProp actual = new cudaDeviceProp();
      cudaGetDeviceProperties(call, actual, ordinal);
      int score =
          (actual.getName().equals(wanted.getName()) ? 1 : 0)
              + (10 * actual.major + actual.minor >= 10 * wanted.major + wanted.minor ? 1 : 0)
              + (actual.totalGlobalMem >= wanted.totalGlobalMem ? 1 : 0);
      if (score > bestScore) {
        bestScore = score;
        call.scratch().putInt(result, ordinal);
      }
    }
    return cudaSuccess;
  }

  private void readNameAndSize(cudaDeviceProp into) {
    int longestName = 256;
    long value = scratch.allocate(longestName);
    check(Cu.cuDeviceGetName(value, longestName, device));
    into.setName(scratch.getString(value, longestName));
    check(Cu.cuDeviceTotalMem_v2(value, device));
    into.totalGlobalMem = scratch.getLong(value);
    check(Cu.cuDeviceGetUuid_v2(value, device));
    into.uuid = new cudaUUID();
    scratch.buffer(value, into.uuid.bytes.length).get(into.uuid.bytes);
  }

  private void readIdentity(cudaDeviceProp into) {
    into.major = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    into.minor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    into.clockRate = get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    into.multiProcessorCount = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    into.integrated = get(CU_DEVICE_ATTRIBUTE_INTEGRATED);
    into.computeMode = get(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
    into.ECCEnabled = get(CU_DEVICE_ATTRIBUTE_ECC_ENABLED);
    into.pciBusID = get(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID);
    into.pciDeviceID = get(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID);
    into.pciDomainID = get(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID);
    into.tccDriver = get(CU_DEVICE_ATTRIBUTE_TCC_DRIVER);
    into.isMultiGpuBoard = get(CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD);
    into.multiGpuBoardGroupID = get(CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID);
    into.singleToDoublePrecisionPerfRatio =
        get(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
  }

  private void readExecution(cudaDeviceProp into) {
    into.warpSize = get(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
    into.maxThreadsPerBlock = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    into.maxThreadsDim =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z);
    into.maxGridSize =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z);
    into.maxThreadsPerMultiProcessor = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    into.maxBlocksPerMultiProcessor = get(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
    into.regsPerBlock = get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK);
    into.regsPerMultiprocessor = get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
    into.sharedMemPerBlock = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    into.sharedMemPerBlockOptin = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    into.sharedMemPerMultiprocessor = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    into.reservedSharedMemPerBlock = get(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
    into.deviceOverlap = get(CU_DEVICE_ATTRIBUTE_GPU_OVERLAP);
    into.asyncEngineCount = get(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT);
    into.kernelExecTimeoutEnabled = get(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT);
    into.concurrentKernels = get(CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS);
    into.streamPrioritiesSupported = get(CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED);
    into.computePreemptionSupported = get(CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED);
    into.cooperativeLaunch = get(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH);
    into.cooperativeMultiDeviceLaunch = get(CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH);
    into.clusterLaunch = get(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH);
    into.unifiedFunctionPointers = get(CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS);
    into.ipcEventSupported = get(CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED);
    into.timelineSemaphoreInteropSupported =
        get(CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED);
  }

  private void readMemory(cudaDeviceProp into) {
    into.memPitch = get(CU_DEVICE_ATTRIBUTE_MAX_PITCH);
    into.totalConstMem = get(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY);
    into.memoryClockRate = get(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
    into.memoryBusWidth = get(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
    into.l2CacheSize = get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    into.persistingL2CacheMaxSize = get(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
    into.accessPolicyMaxWindowSize = get(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE);
    into.globalL1CacheSupported = get(CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED);
    into.localL1CacheSupported = get(CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED);
    into.canMapHostMemory = get(CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY);
    into.unifiedAddressing = get(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING);
    into.managedMemory = get(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY);
    into.concurrentManagedAccess = get(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS);
    into.directManagedMemAccessFromHost =
        get(CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST);
    into.hostNativeAtomicSupported = get(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED);
    into.pageableMemoryAccess = get(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
    into.pageableMemoryAccessUsesHostPageTables =
        get(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES);
    into.hostRegisterSupported = get(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED);
    into.hostRegisterReadOnlySupported = get(CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED);
    into.canUseHostPointerForRegisteredMem =
        get(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM);
    into.memoryPoolsSupported = get(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
    into.memoryPoolSupportedHandleTypes = get(CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES);
    into.gpuDirectRDMASupported = get(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED);
    into.gpuDirectRDMAFlushWritesOptions =
        get(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS);
    into.gpuDirectRDMAWritesOrdering = get(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING);
    into.sparseCudaArraySupported = get(CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED);
    into.deferredMappingCudaArraySupported =
        get(CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED);
  }

  private void readTextures(cudaDeviceProp into) {
    into.textureAlignment = get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
    into.texturePitchAlignment = get(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
    into.maxTexture1D = get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH);
    into.maxTexture1DMipmap = get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH);
    into.maxTexture1DLinear = get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
    into.maxTexture1DLayered =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS);
    into.maxTexture2D =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT);
    into.maxTexture2DMipmap =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT);
    into.maxTexture2DLinear =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH);
    into.maxTexture2DGather =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT);
    into.maxTexture2DLayered =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS);
    into.maxTexture3D =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH);
    into.maxTexture3DAlt =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE);
    into.maxTextureCubemap = get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH);
    into.maxTextureCubemapLayered =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS);
  }

  private void readSurfaces(cudaDeviceProp into) {
    into.surfaceAlignment = get(CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT);
    into.maxSurface1D = get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH);
    into.maxSurface1DLayered =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS);
    into.maxSurface2D =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT);
    into.maxSurface2DLayered =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS);
    into.maxSurface3D =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH);
    into.maxSurfaceCubemap = get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH);
    into.maxSurfaceCubemapLayered =
        getAll(
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS);
  }

  /** An attribute that is newer than the driver counts as zero. */
  private int get(int attribute) {
    long value = scratch.allocate(Integer.BYTES);
    int code = Cu.cuDeviceGetAttribute(value, attribute, device);
    require(code == cudaSuccess || code == cudaErrorInvalidValue, code);
    return scratch.getInt(value);
  }

  private int[] getAll(int... attributes) {
    return Arrays.stream(attributes).map(this::get).toArray();
  }
}
