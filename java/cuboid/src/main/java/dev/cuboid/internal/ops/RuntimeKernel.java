package dev.cuboid.internal.ops;

/**
 * A kernel that cannot ship as PTX, and is compiled with NVRTC on first use. Equal objects stand
 * for the same kernel, so an implementation is a record of all that the source depends on.
 */
public interface RuntimeKernel {
  /** CUDA C++ that may include the headers of src/main/cuda. */
  String source();

  /** The name of the kernel in it. */
  String function();
}
