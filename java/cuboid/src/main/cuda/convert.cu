// out = in * scale + offset, between any two element types.
#include "runs.cuh"

extern "C" __global__ void convert(CuboidView in, int in_type, CuboidView out, int out_type,
                                   double scale, double offset) {
  for_each_row(out.height, out.depth, [&](int y, int z) {
    Run<double> run = {};
    run.load(in, in_type, y, z);
    for (double& value : run.values) value = fma(value, scale, offset);
    run.store(out, out_type, y, z);
  });
}
