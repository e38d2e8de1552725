// Affine resampling of one channel in float arithmetic, for images and for transforms that leave an
// axis alone. resample_tiles.cu has the general case.

#include "fixed_point.cuh"

constexpr int THREADS = 128;  //! java
constexpr int PATCH_LANES = 16;  //! java

// The outputs of one thread, in resample_patches, resample_rows and resample_planes.
constexpr int RUN = 4;  //! java
constexpr int ROW_RUN = 8;  //! java
constexpr int PLANES = 8;  //! java

// One thread's outputs in one row: RUN of them, PATCH_LANES apart, so that their loads overlap.
struct Run {
  Address target;
  int out_type, x, count;
  bool is_linear;
  Fixed starts[3], steps[3];

  template <class Body>
  static __device__ __forceinline__ void for_each(const CuboidView& out, int out_type,
                                                  const Matrix& matrix, bool is_linear, Body body) {
    int x = blockIdx.x * (PATCH_LANES * RUN) + threadIdx.x;
    if (x >= out.width) return;
    int count = min(RUN, (out.width - x + PATCH_LANES - 1) / PATCH_LANES);
    for_each_row(out.height, out.depth, [&](int y, int z) {
      Run run = {row_of(out, y, z) + (Address)x * bytes_of(out_type), out_type, x, count,
                 is_linear};
#pragma unroll
      for (int axis = 0; axis < 3; axis++) {
        run.starts[axis] = matrix.along(axis, x, y, z);
        run.steps[axis] = matrix.rows[axis][0] * PATCH_LANES;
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
    return (Address)starts[axis] <= last &&
           (Address)(starts[axis] + (RUN - 1) * steps[axis]) <= last;
  }

  __device__ __forceinline__ void emit(int i, float value) const {
    if (i < count) store(target + i * PATCH_LANES * bytes_of(out_type), out_type, value);
  }

  // Stores sample(i, mix) for each i, all of which may be sampled even past the end of the row.
  template <class Sample>
  __device__ __forceinline__ void fill(Sample sample) const {
    sample_each<RUN>(sample, [&](int i, float value) { emit(i, value); });
  }
};

template <class Mix>
__device__ __forceinline__ float sample_inside(const CuboidView& in, int in_type, Between<float> x,
                                               Between<float> y, Between<float> z, Mix mix) {
  Address corner = row_of(in, y.below, z.below) + (unsigned)x.below * bytes_of(in_type);
  Address next_row = y.fraction == 0 ? 0 : in.pitch;
  Address next_slice = z.fraction == 0 ? 0 : in.slice_pitch;
  return mix_square(y, z, mix, [&](int j, int k) {
    Address low = corner + j * next_row + k * next_slice, high = low + bytes_of(in_type);
    return mix(x.fraction, load<float>(low, in_type),
               x.fraction == 0 ? 0 : load<float>(high, in_type));
  });
}

// A warp covers a compact patch, which touches few rows of the input however that is turned.
extern "C" __global__ void resample_patches(Baked in_type, Baked out_type, BakedFlag is_linear,
                                            Baked rule, CuboidView in, CuboidView out,
                                            Matrix matrix, float outside) {
  Run::for_each(out, out_type, matrix, is_linear, [&](const auto& run) {
    if (run.stays_inside(0, in.width) && run.stays_inside(1, in.height) &&
        run.stays_inside(2, in.depth)) {
      run.fill([&](int i, auto mix) {
        return sample_inside(in, in_type, run.position(0, i), run.position(1, i),
                             run.position(2, i), mix);
      });
      return;
    }
#pragma unroll 1
    for (int i = 0; i < run.count; i++) {
      run.emit(i, interpolate(in, in_type, run.position(0, i), run.position(1, i),
                              run.position(2, i), rule, outside, Carefully()));
    }
  });
}

// The addresses of the four neighbours across two axes. They are found once, for many outputs.
struct Corners {
  int type;
  Address addresses[2][2];
  bool is_inside[2][2];
  Between<float> u, v;
  float outside;

  // address_of(i, j) is where the element with those indices lies.
  template <class AddressOf>
  __device__ __forceinline__ Corners(int type, Between<float> u, int u_size, Between<float> v,
                                     int v_size, int rule, float outside, AddressOf address_of)
      : type(type), u(u), v(v), outside(outside) {
    Neighbours us(u, u_size, rule), vs(v, v_size, rule);
#pragma unroll
    for (int corner = 0; corner < 4; corner++) {
      int i = us.index[corner % 2], j = vs.index[corner / 2];
      addresses[corner % 2][corner / 2] = address_of(i, j);
      is_inside[corner % 2][corner / 2] = rule != CONSTANT || (i | j) >= 0;
    }
  }

  // Mixes the values that lie `offset` bytes past the corners.
  template <class Mix>
  __device__ __forceinline__ float sample(Address offset, Mix mix) const {
    return mix_square(u, v, mix, [&](int i, int j) {
      return is_inside[i][j] ? load<float>(addresses[i][j] + offset, type) : outside;
    });
  }
};

// For a matrix that leaves x alone, such as a rotation about x, and an output no wider than the
// input. Each row is then a mixture of four whole rows.
extern "C" __global__ void __launch_bounds__(THREADS, 10)
    resample_rows(Baked in_type, Baked out_type, BakedFlag is_linear, Baked rule, CuboidView in,
                  CuboidView out, Matrix matrix, float outside) {
  unsigned first = blockIdx.x * (WARP * ROW_RUN) + threadIdx.x;
  if (first >= out.width) return;
  for_each_row(out.height, out.depth, [&](int y, int z) {
    Address target = row_of(out, y, z) + (Address)first * bytes_of(out_type);
    Corners corners(in_type, split(matrix.along(1, 0, y, z), is_linear), in.height,
                       split(matrix.along(2, 0, y, z), is_linear), in.depth, rule, outside,
                       [&](int j, int k) { return row_of(in, j, k) + first * bytes_of(in_type); });
    auto is_in_row = [&](int i) { return first + i * WARP < out.width; };
    sample_each<ROW_RUN>(
        [&](int i, auto mix) {
          return corners.sample(is_in_row(i) ? i * WARP * bytes_of(in_type) : 0, mix);
        },
        [&](int i, float value) {
          if (is_in_row(i)) store(target + i * WARP * bytes_of(out_type), out_type, value);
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
// that axis, but with at least PLANES planes across it. Each of those is an image. A thread finds
// its four neighbours once, and mixes them in each of its planes.
extern "C" __global__ void __launch_bounds__(THREADS, 8)
    resample_planes(Baked in_type, Baked out_type, BakedFlag is_linear, Baked rule,
                    BakedFlag keeps_y, CuboidView in, CuboidView out, Matrix matrix,
                    float outside) {
  if (keeps_y) {
    in = swap_y_and_z(in);
    out = swap_y_and_z(out);
  }
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= out.width) return;
  for_each_row(out.height, (out.depth + PLANES - 1) / PLANES, [&](int y, int group) {
    // The last group moves back until it is whole, and so writes some values a second time.
    int first = min(group * PLANES, out.depth - PLANES);
    Fixed u = keeps_y ? matrix.along(0, x, 0, y) : matrix.along(0, x, y, 0);
    Fixed v = keeps_y ? matrix.along(2, x, 0, y) : matrix.along(1, x, y, 0);
    Address target = row_of(out, y, first) + (Address)x * bytes_of(out_type);
    Corners corners(in_type, split(u, is_linear), in.width, split(v, is_linear), in.height, rule,
                    outside,
                    [&](int i, int j) { return row_of(in, j, first) + i * bytes_of(in_type); });
    sample_each<PLANES>(
        [&](int k, auto mix) { return corners.sample(k * in.slice_pitch, mix); },
        [&](int k, float value) { store(target + k * out.slice_pitch, out_type, value); });
  });
}
