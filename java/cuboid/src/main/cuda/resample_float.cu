// Affine resampling of one channel in float arithmetic, for images and for transforms that leave an
// axis alone. resample_tiles.cu has the general case.

#include "fixed_point.cuh"

constexpr int RUN = 4;     //! java
constexpr int PLANES = 8;  //! java
constexpr int PATCH_LANES = 16;  //! java

// One thread's outputs in one row: RUN of them, LANES apart, so that their loads overlap.
template <int LANES>
struct Run {
  Address target;
  int out_type, x, count;
  bool is_linear;
  Fixed starts[3], steps[3];

  template <class Body>
  static __device__ __forceinline__ void for_each(const CuboidView& out, int out_type,
                                                  const Matrix& matrix, bool is_linear, Body body) {
    int x = blockIdx.x * (LANES * RUN) + threadIdx.x;
    if (x >= out.width) return;
    int count = min(RUN, (out.width - x + LANES - 1) / LANES);
    for_each_row(out.height, out.depth, [&](int y, int z) {
      Run run = {row_of(out, y, z) + (Address)x * bytes_of(out_type), out_type, x, count, is_linear};
#pragma unroll
      for (int axis = 0; axis < 3; axis++) {
        run.starts[axis] = matrix.along(axis, x, y, z);
        run.steps[axis] = matrix.rows[axis][0] * LANES;
      }
      body(run);
    });
  }

  // Where the i-th output lies in the input, along one axis.
  __device__ Between<float> position(int axis, int i) const {
    return split(starts[axis] + i * steps[axis], is_linear);
  }

  __device__ bool stays_inside(int axis, int size) const {
    Address last = is_linear ? (size - 1) * ONE : size * ONE - 1;
    return (Address)starts[axis] <= last && (Address)(starts[axis] + (RUN - 1) * steps[axis]) <= last;
  }

  __device__ __forceinline__ void emit(int i, float value) const {
    if (i < count) store(target + i * LANES * bytes_of(out_type), out_type, value);
  }

  // Stores sample(i, mix) for each i, all of which may be sampled even past the end of the row.
  template <class Sample>
  __device__ __forceinline__ void fill(Sample sample) const {
    sample_each<RUN>(sample, [&](int i, float value) { emit(i, value); });
  }
};

template <class T, class Mix>
__device__ __forceinline__ float sample_inside(const CuboidView& in, Between<float> x,
                                               Between<float> y, Between<float> z, Mix mix) {
  Address corner = row_of(in, y.below, z.below) + (unsigned)x.below * sizeof(T);
  Address next_row = y.fraction == 0 ? 0 : in.pitch;
  Address next_slice = z.fraction == 0 ? 0 : in.slice_pitch;
  return mix_square(y, z, mix, [&](int j, int k) {
    const T* pair = &at<T>(corner + j * next_row + k * next_slice);
    return mix(x.fraction, widen<float>(pair[0]), x.fraction == 0 ? 0 : widen<float>(pair[1]));
  });
}

// A warp covers a compact patch, which touches few rows of the input however that is turned.
extern "C" __global__ void resample_patches(Baked in_type, Baked out_type, BakedFlag is_linear,
                                            CuboidView in, CuboidView out, Matrix matrix, int rule,
                                            float outside) {
  with_type<float>(in_type, [&](auto tag) {
    using T = decltype(tag);
    Run<PATCH_LANES>::for_each(out, out_type, matrix, is_linear, [&](const auto& run) {
      if (run.stays_inside(0, in.width) && run.stays_inside(1, in.height) &&
          run.stays_inside(2, in.depth)) {
        run.fill([&](int i, auto mix) {
          return sample_inside<T>(in, run.position(0, i), run.position(1, i), run.position(2, i), mix);
        });
        return;
      }
#pragma unroll 1
      for (int i = 0; i < run.count; i++) {
        run.emit(i, interpolate<T>(in, run.position(0, i), run.position(1, i), run.position(2, i),
                                   rule, outside, Carefully()));
      }
    });
  });
}

// For a matrix that leaves x alone, such as a rotation about x, and an output no wider than the
// input. Each row is then a mixture of four whole rows.
extern "C" __global__ void resample_rows(Baked in_type, Baked out_type, BakedFlag is_linear,
                                         CuboidView in, CuboidView out, Matrix matrix, int rule,
                                         float outside) {
  with_type<float>(in_type, [&](auto tag) {
    using T = decltype(tag);
    Run<WARP>::for_each(out, out_type, matrix, is_linear, [&](const auto& run) {
      Between<float> y = run.position(1, 0), z = run.position(2, 0);
      Neighbours ys(y, in.height, rule), zs(z, in.depth, rule);
      run.fill([&](int i, auto mix) {
        return mix_square(y, z, mix, [&](int j, int k) {
          const T* row = &at<T>(row_of(in, ys.index[j], zs.index[k])) + run.x;
          bool inside = (ys.index[j] | zs.index[k]) >= 0 && i < run.count;
          return inside ? widen<float>(row[i * WARP]) : outside;
        });
      });
    });
  });
}

__device__ inline CuboidView swap_y_and_z(const CuboidView& view) {
  CuboidView swapped = view;
  swapped.pitch = view.slice_pitch;
  swapped.slice_pitch = view.pitch;
  swapped.height = view.depth;
  swapped.depth = view.height;
  return swapped;
}

// For a matrix that leaves z alone, or y if `keeps_y`, and an output no longer than the input along
// that axis. Each plane across it is an image. A thread finds its four neighbours once, and mixes
// them in each of its planes.
extern "C" __global__ void resample_planes(Baked in_type, Baked out_type, BakedFlag is_linear,
                                           BakedFlag keeps_y, CuboidView in, CuboidView out,
                                           Matrix matrix, int rule, float outside) {
  if (keeps_y) {
    in = swap_y_and_z(in);
    out = swap_y_and_z(out);
  }
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= out.width) return;
  for_each_row(out.height, (out.depth + PLANES - 1) / PLANES, [&](int y, int group) {
    Between<float> u = split(keeps_y ? matrix.along(0, x, 0, y) : matrix.along(0, x, y, 0), is_linear);
    Between<float> v = split(keeps_y ? matrix.along(2, x, 0, y) : matrix.along(1, x, y, 0), is_linear);
    Neighbours us(u, in.width, rule), vs(v, in.height, rule);
    int first = group * PLANES, count = min(PLANES, out.depth - first);
    Address target = row_of(out, y, first) + (Address)x * bytes_of(out_type);

    with_type<float>(in_type, [&](auto tag) {
      using T = decltype(tag);
      auto sample = [&](int k, auto mix) {
        return mix_square(u, v, mix, [&](int i, int j) {
          const T* row = &at<T>(row_of(in, vs.index[j], first) + k * in.slice_pitch);
          bool inside = (us.index[i] | vs.index[j]) >= 0 && k < count;
          return inside ? widen<float>(row[us.index[i]]) : outside;
        });
      };
      sample_each<PLANES>(sample, [&](int k, float value) {
        if (k < count) store(target + k * out.slice_pitch, out_type, value);
      });
    });
  });
}
