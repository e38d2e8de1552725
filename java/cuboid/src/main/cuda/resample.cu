// Affine resampling of any types and channels, in double arithmetic.
#include "interpolation.cuh"

struct Matrix {
  double rows[3][4];
};

extern "C" __global__ void resample(CuboidView in, int in_type, CuboidView out, int out_type,
                                    Matrix matrix, int linear, int rule, double outside) {
  int channels = in.element_bytes / bytes_of(in_type);
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= out.width) return;

  for_each_row(out.height, out.depth, [&](int y, int z) {
    auto locate = [&](const double(&row)[4]) -> Between<double> {
      double start = fma(row[1], (double)y, fma(row[2], (double)z, row[3]));
      double position = fma(row[0], (double)x, start);
      double below = floor(linear ? position : position + 0.5);
      return {(int)below, linear ? position - below : 0};
    };
    Between<double> u = locate(matrix.rows[0]);
    Between<double> v = locate(matrix.rows[1]);
    Between<double> w = locate(matrix.rows[2]);
    Neighbours us(u, in.width, rule), vs(v, in.height, rule), ws(w, in.depth, rule);

    CuboidView source = in;
    Address target = row_of(out, y, z) + (Address)x * out.element_bytes;
#pragma unroll 1
    for (int channel = 0; channel < channels; channel++) {
      double value = outside;
      if (linear) {
        with_type<double>(in_type, [&](auto tag) {
          value = interpolate<decltype(tag)>(source, u, v, w, us, vs, ws, outside);
        });
      } else if ((us.index[0] | vs.index[0] | ws.index[0]) >= 0) {
        Address row = row_of(source, vs.index[0], ws.index[0]);
        value = load<double>(row + (Address)us.index[0] * in.element_bytes, in_type);
      }
      store(target, out_type, value);
      source.data += bytes_of(in_type);
      target += bytes_of(out_type);
    }
  });
}
