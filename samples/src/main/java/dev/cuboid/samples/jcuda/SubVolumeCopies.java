package dev.cuboid.samples.jcuda;

import static dev.cuboid.jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static dev.cuboid.jcuda.runtime.JCuda.cudaFree;
import static dev.cuboid.jcuda.runtime.JCuda.cudaFreeArray;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMalloc3D;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMalloc3DArray;
import static dev.cuboid.jcuda.runtime.JCuda.cudaMemcpy3D;
import static dev.cuboid.jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindFloat;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static dev.cuboid.jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.runtime.JCuda;
import dev.cuboid.jcuda.runtime.cudaArray;
import dev.cuboid.jcuda.runtime.cudaExtent;
import dev.cuboid.jcuda.runtime.cudaMemcpy3DParms;
import dev.cuboid.jcuda.runtime.cudaPitchedPtr;
import dev.cuboid.jcuda.runtime.cudaPos;

/** Cuts a box out of a volume with the runtime API: to pitched memory, a CUDA array, and back. */
public final class SubVolumeCopies {
  private static final int VOLUME = 16;
  private static final int BOX = 4;

  private SubVolumeCopies() {}

  public static void main(String[] arguments) {
    JCuda.setExceptionsEnabled(true);
    // Between two pieces of linear memory, a width counts bytes.
    cudaExtent volumeInBytes = new cudaExtent(Floats.bytes(VOLUME), VOLUME, VOLUME);
    cudaPitchedPtr volume = new cudaPitchedPtr();
    cudaMalloc3D(volume, volumeInBytes);
    cudaMemcpy3DParms up = new cudaMemcpy3DParms();
    up.srcPtr = cube(Floats.of(VOLUME * VOLUME * VOLUME, i -> i), VOLUME);
    up.dstPtr = volume;
    up.extent = volumeInBytes;
    up.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(up);

    // Once a CUDA array takes part, it counts elements. An x in linear memory stays in bytes.
    cudaExtent boxInElements = new cudaExtent(BOX, BOX, BOX);
    cudaArray box = new cudaArray();
    cudaMalloc3DArray(
        box, cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat), boxInElements);
    cudaMemcpy3DParms cut = new cudaMemcpy3DParms();
    cut.srcPtr = volume;
    cut.srcPos = new cudaPos(Floats.bytes(1), 2, 3);
    cut.dstArray = box;
    cut.extent = boxInElements;
    cut.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3D(cut);

    float[] result = new float[BOX * BOX * BOX];
    cudaMemcpy3DParms down = new cudaMemcpy3DParms();
    down.srcArray = box;
    down.dstPtr = cube(result, BOX);
    down.extent = boxInElements;
    down.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(down);
    cudaFreeArray(box);
    cudaFree(volume.ptr);

    float[] expected =
        Floats.of(result.length, i -> index(1 + i % BOX, 2 + i / BOX % BOX, 3 + i / BOX / BOX));
    Floats.check("the box", expected, result);
  }

  private static int index(int x, int y, int z) {
    return x + VOLUME * (y + VOLUME * z);
  }

  private static cudaPitchedPtr cube(float[] values, int edge) {
    cudaPitchedPtr memory = new cudaPitchedPtr();
    memory.ptr = Pointer.to(values);
    memory.pitch = Floats.bytes(edge);
    memory.xsize = edge;
    memory.ysize = edge;
    return memory;
  }
}
