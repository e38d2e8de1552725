// out = in * scale + offset, between any two element types.
#include "runs.cuh"

extern "C" __global__ void convert(Baked in_type, Baked out_type, CuboidView in, CuboidView out,
                                   double scale, double offset) {
  for_each_row(out.height, out.depth, [&](int y, int z) {
    Run<double> run = {};
    run.load(in, in_type, y, z);
    for (double& value : run.values) value = fma(value, scale, offset);
    run.store(out, out_type, y, z);
  });
}

// out = in, for the 64-bit integers that the double above would round. One thread takes each value.
extern "C" __global__ void convert_exactly(Baked in_type, Baked out_type, CuboidView in,
                                           CuboidView out) {
  Address x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= values_per_row(out, out_type)) return;
  for_each_row(out.height, out.depth, [&](int y, int z) {
    move_value(row_of(in, y, z) + x * bytes_of(in_type), in_type,
               row_of(out, y, z) + x * bytes_of(out_type), out_type);
  });
}
