package dev.cuboid.jcuda.driver;

/** Tells an occupancy query how much dynamic shared memory a kernel needs. */
@FunctionalInterface
public interface CUoccupancyB2DSize {
  /** Returns the bytes needed by a block of this many threads. The query rethrows any exception. */
  long call(int blockSize);
}
