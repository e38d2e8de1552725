package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_DEVICE;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_HOST;
import static dev.cuboid.internal.natives.CuConst.CU_MEMORYTYPE_UNIFIED;
import static dev.cuboid.jcuda.runtime.cudaError.cudaErrorInvalidMemcpyDirection;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;

import dev.cuboid.jcuda.runtime.cudaMemcpyKind;

/** The memory types that a {@link cudaMemcpyKind} claims for the two sides. */
enum Direction {
  HOST_TO_HOST(CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST),
  HOST_TO_DEVICE(CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE),
  DEVICE_TO_HOST(CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST),
  DEVICE_TO_DEVICE(CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE),
  INFERRED(CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED);

  final int source;
  final int destination;

  Direction(int source, int destination) {
    this.source = source;
    this.destination = destination;
  }

  static Direction of(int kind) {
    return switch (kind) {
      case cudaMemcpyHostToHost -> HOST_TO_HOST;
      case cudaMemcpyHostToDevice -> HOST_TO_DEVICE;
      case cudaMemcpyDeviceToHost -> DEVICE_TO_HOST;
      case cudaMemcpyDeviceToDevice -> DEVICE_TO_DEVICE;
      case cudaMemcpyDefault -> INFERRED;
      default -> throw new Failure(cudaErrorInvalidMemcpyDirection);
    };
  }
}
