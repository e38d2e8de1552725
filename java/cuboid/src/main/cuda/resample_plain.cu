// Affine resampling from one channel of ELEMENT to the same, in float arithmetic.
//
// Positions are fixed-point numbers with 32 bits of fraction. Floats would be too coarse for a
// large volume, and doubles are slow on most GPUs. To get the nearest element, the caller adds a
// half to the positions and passes a fraction_mask of zero.
#include "interpolation.cuh"

typedef long long Fixed;
constexpr Fixed ONE = 1ll << 32;
constexpr int RUN = 4;  // a thread's outputs, a block's width apart, with their loads overlapping
constexpr int PLANES = 8;  // a thread's outputs in resample_planes

struct Matrix {
  Fixed rows[3][4];
};

// The positions in the input of one thread's run, along one axis.
struct Track {
  Fixed start, step;
  unsigned fraction_mask;

  __device__ Between<float> operator[](int i) const {
    Fixed position = start + i * step;
    return {(int)(position >> 32), ((unsigned)position & fraction_mask) * (1.0f / ONE)};
  }

  __device__ bool stays_inside(int size) const {
    Address last = (size - 1) * ONE + ~fraction_mask;
    return (Address)start <= last && (Address)(start + (RUN - 1) * step) <= last;
  }
};

// One thread's outputs in one row, for blocks that are LANES wide.
template <int LANES>
struct Run {
  ELEMENT* target;
  int x, count;
  Track u, v, w;

  template <class Body>
  static __device__ __forceinline__ void for_each(const CuboidView& out, const Matrix& matrix,
                                                  unsigned fraction_mask, Body body) {
    int x = blockIdx.x * (LANES * RUN) + threadIdx.x;
    if (x >= out.width) return;
    int count = min(RUN, (out.width - x + LANES - 1) / LANES);
    for_each_row(out.height, out.depth, [&](int y, int z) {
      auto track = [&](const Fixed(&row)[4]) -> Track {
        Fixed start = row[0] * (unsigned)x + row[1] * (unsigned)y + row[2] * (unsigned)z + row[3];
        return {start, row[0] * LANES, fraction_mask};
      };
      body(Run{&at<ELEMENT>(row_of(out, y, z)) + x, x, count, track(matrix.rows[0]),
               track(matrix.rows[1]), track(matrix.rows[2])});
    });
  }

  // Stores sample(i) for each i, all of which may be sampled even past the end of the row.
  template <class Sample>
  __device__ __forceinline__ void fill(Sample sample) const {
    float values[RUN];
#pragma unroll
    for (int i = 0; i < RUN; i++) values[i] = sample(i);
#pragma unroll
    for (int i = 0; i < RUN; i++) {
      if (i < count) assign(target[i * LANES], values[i]);
    }
  }
};

__device__ __forceinline__ float sample_inside(const CuboidView& in, Between<float> x,
                                               Between<float> y, Between<float> z) {
  Address corner = row_of(in, y.below, z.below) + (unsigned)x.below * sizeof(ELEMENT);
  Address next_row = y.fraction == 0 ? 0 : in.pitch;
  Address next_slice = z.fraction == 0 ? 0 : in.slice_pitch;
  return mix_rows(y, z, [&](int j, int k) {
    const ELEMENT* pair = &at<ELEMENT>(corner + j * next_row + k * next_slice);
    return x.mix(widen<float>(pair[0]), x.fraction == 0 ? 0 : widen<float>(pair[1]));
  });
}

// A warp covers a compact patch, which touches few rows of the input however that is turned.
extern "C" __global__ void resample_patches(CuboidView in, CuboidView out, Matrix matrix,
                                            unsigned fraction_mask, int rule, float outside) {
  constexpr int LANES = 16;
  Run<LANES>::for_each(out, matrix, fraction_mask, [&](const Run<LANES>& run) {
    if (run.u.stays_inside(in.width) && run.v.stays_inside(in.height) &&
        run.w.stays_inside(in.depth)) {
      run.fill([&](int i) { return sample_inside(in, run.u[i], run.v[i], run.w[i]); });
      return;
    }
#pragma unroll 1
    for (int i = 0; i < run.count; i++) {
      Between<float> x = run.u[i], y = run.v[i], z = run.w[i];
      Neighbours xs(x, in.width, rule), ys(y, in.height, rule), zs(z, in.depth, rule);
      assign(run.target[i * LANES], interpolate<ELEMENT>(in, x, y, z, xs, ys, zs, outside));
    }
  });
}

// For a matrix that leaves x alone, such as a rotation about x, and an output no wider than the
// input. Each row is then a mixture of four whole rows.
extern "C" __global__ void resample_rows(CuboidView in, CuboidView out, Matrix matrix,
                                         unsigned fraction_mask, int rule, float outside) {
  constexpr int LANES = 32;
  Run<LANES>::for_each(out, matrix, fraction_mask, [&](const Run<LANES>& run) {
    Between<float> y = run.v[0], z = run.w[0];
    Neighbours ys(y, in.height, rule), zs(z, in.depth, rule);
    run.fill([&](int i) {
      return mix_rows(y, z, [&](int j, int k) {
        const ELEMENT* row = &at<ELEMENT>(row_of(in, ys.index[j], zs.index[k])) + run.x;
        bool inside = (ys.index[j] | zs.index[k]) >= 0 && i < run.count;
        return inside ? widen<float>(row[i * LANES]) : outside;
      });
    });
  });
}

// Resamples each slice of a view as an image. Its y is axis V of the matrix, which leaves the third
// axis alone. A thread finds its four neighbours once, and mixes them in each of its slices.
template <int V>
__device__ __forceinline__ void resample_planes(const CuboidView& in, const CuboidView& out,
                                                const Matrix& matrix, unsigned fraction_mask,
                                                int rule, float outside) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= out.width) return;
  for_each_row(out.height, (out.depth + PLANES - 1) / PLANES, [&](int y, int group) {
    auto locate = [&](const Fixed(&row)[4]) {
      return Track{row[0] * (unsigned)x + row[V] * (unsigned)y + row[3], 0, fraction_mask}[0];
    };
    Between<float> u = locate(matrix.rows[0]), v = locate(matrix.rows[V]);
    Neighbours us(u, in.width, rule), vs(v, in.height, rule);
    int first = group * PLANES, count = min(PLANES, out.depth - first);
    float values[PLANES];
#pragma unroll
    for (int k = 0; k < PLANES; k++) {
      auto corner = [&](int i, int j) {
        const ELEMENT* row = &at<ELEMENT>(row_of(in, vs.index[j], first) + k * in.slice_pitch);
        bool inside = (us.index[i] | vs.index[j]) >= 0 && k < count;
        return inside ? widen<float>(row[us.index[i]]) : outside;
      };
      values[k] = v.mix(u.mix(corner(0, 0), corner(1, 0)), u.mix(corner(0, 1), corner(1, 1)));
    }
#pragma unroll
    for (int k = 0; k < PLANES; k++) {
      ELEMENT* row = &at<ELEMENT>(row_of(out, y, first) + k * out.slice_pitch);
      if (k < count) assign(row[x], values[k]);
    }
  });
}

// For a rotation about z and its like, and an output no deeper than the input.
extern "C" __global__ void resample_xy_planes(CuboidView in, CuboidView out, Matrix matrix,
                                              unsigned fraction_mask, int rule, float outside) {
  resample_planes<1>(in, out, matrix, fraction_mask, rule, outside);
}

__device__ inline CuboidView swap_y_and_z(const CuboidView& view) {
  CuboidView swapped = view;
  swapped.pitch = view.slice_pitch;
  swapped.slice_pitch = view.pitch;
  swapped.height = view.depth;
  swapped.depth = view.height;
  return swapped;
}

// For a rotation about y and its like, and an output no higher than the input.
extern "C" __global__ void resample_xz_planes(CuboidView in, CuboidView out, Matrix matrix,
                                              unsigned fraction_mask, int rule, float outside) {
  resample_planes<2>(swap_y_and_z(in), swap_y_and_z(out), matrix, fraction_mask, rule, outside);
}
