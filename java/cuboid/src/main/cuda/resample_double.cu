// Affine resampling of any types and channels, in double arithmetic.

#include "interpolation.cuh"

struct Matrix {
  double rows[3][4];
};

extern "C" __global__ void resample(Baked in_type, Baked out_type, BakedFlag is_linear,
                                    CuboidView in, CuboidView out, Matrix matrix, int rule,
                                    double outside) {
  int channels = in.element_bytes / bytes_of(in_type);
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= out.width) return;

  for_each_row(out.height, out.depth, [&](int y, int z) {
    auto locate = [&](const double(&row)[4]) -> Between<double> {
      double start = fma(row[1], (double)y, fma(row[2], (double)z, row[3]));
      double position = fma(row[0], (double)x, start);
      double below = floor(is_linear ? position : position + 0.5);
      return {(int)below, is_linear ? position - below : 0};
    };
    Between<double> u = locate(matrix.rows[0]);
    Between<double> v = locate(matrix.rows[1]);
    Between<double> w = locate(matrix.rows[2]);
    int3 nearest = {index_of(u.below, in.width, rule), index_of(v.below, in.height, rule),
                    index_of(w.below, in.depth, rule)};

    CuboidView source = in;
    Address target = row_of(out, y, z) + (Address)x * out.element_bytes;
#pragma unroll 1
    for (int channel = 0; channel < channels; channel++) {
      if (is_linear) {
        sample_each<1>(
            [&](int, auto mix) {
              return interpolate(source, in_type, u, v, w, rule, outside, mix);
            },
            [&](int, double value) { store(target, out_type, value); });
      } else if ((nearest.x | nearest.y | nearest.z) >= 0) {
        Address row = row_of(source, nearest.y, nearest.z);
        move_value(row + (Address)nearest.x * in.element_bytes, in_type, target, out_type);
      } else {
        store(target, out_type, outside);
      }
      source.data += bytes_of(in_type);
      target += bytes_of(out_type);
    }
  });
}
