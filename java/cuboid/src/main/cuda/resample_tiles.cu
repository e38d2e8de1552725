// Affine resampling of one channel in float arithmetic, for any transform of a volume.
//
// What limits this is the number of rows of the input that each load of a warp touches. So a block
// computes a cube of the output, whose inputs stay in the cache, and its threads do not walk along
// the output's rows. They walk along the axis that is nearest to the input's rows, on lines that
// are sheared to follow those, and that wrap around inside the cube. The results meet in shared
// memory, and leave it row by row.
//
// The threads' axes are a, b and c. They are the output's x, y and z, but with x and `lane_axis`
// exchanged. The columns of the matrix are in that order too.

#include "fixed_point.cuh"

constexpr int SIDE = 16;       //! java
constexpr int SHEAR_BITS = 8;  //! java

// How many samples of a thread are in flight together. Those at the input's edge need more
// registers.
constexpr int RUN_INSIDE = 4, RUN_AT_EDGE = 1;

// Leaves out the test for a fraction of zero, where the second neighbour is known to exist. If that
// neighbour is no number, the careful way takes over.
struct QuicklyInside {
  __device__ float operator()(float fraction, float low, float high) const {
    return fmaf(fraction, high - low, low);
  }
};
__device__ inline QuicklyInside inside(Quickly) { return {}; }
__device__ inline Carefully inside(Carefully) { return {}; }

// The least and the greatest that each row of the matrix adds within a cube.
struct Reach {
  Fixed least[3], greatest[3];
};

__device__ inline int3 exchange_x_with(int axis, int3 p) {
  return axis == 0 ? p : axis == 1 ? make_int3(p.y, p.x, p.z) : make_int3(p.z, p.y, p.x);
}

// Where a warp writes across the rows of the cube, padding spreads it over the banks.
__device__ inline float& cell(int lane_axis, int3 p) {
  __shared__ float cube[SIDE * (SIDE * (SIDE + 1) + 2)];
  int padding = lane_axis != 0;
  int row = SIDE + padding;
  return cube[p.x + p.y * row + p.z * (SIDE * row + 2 * padding)];
}

// One thread's line through the cube, which runs along c.
struct Line {
  int lane_axis, a, b, first_c;
  bool is_linear;
  Fixed starts[3], steps[3];

  // Sets the line's cells from sample(x, y, z, mix).
  template <int COUNT, class Sample>
  __device__ __forceinline__ void fill(Sample sample) const {
#pragma unroll 1
    for (int done = 0; done < SIDE; done += COUNT) {
      auto c_of = [&](int i) -> unsigned { return (first_c + done + i) & (SIDE - 1); };
      sample_each<COUNT>(
          [&](int i, auto mix) {
            auto along = [&](int axis) {
              return split(starts[axis] + steps[axis] * c_of(i), is_linear);
            };
            return sample(along(0), along(1), along(2), mix);
          },
          [&](int i, float value) {
            cell(lane_axis, exchange_x_with(lane_axis, make_int3(a, b, c_of(i)))) = value;
          });
    }
  }
};

template <class Mix>
__device__ __forceinline__ float sample_inside(const CuboidView& in, int in_type, Between<float> x,
                                               Between<float> y, Between<float> z, bool is_linear,
                                               Mix mix) {
  // No device has a pitch of more than 31 bits.
  Address first = in.data + (unsigned)z.below * in.slice_pitch +
                  (Address)(unsigned)y.below * (unsigned)in.pitch +
                  (unsigned)x.below * bytes_of(in_type);
  if (!is_linear) return load<float>(first, in_type);
  return mix_square(y, z, mix, [&](int j, int k) {
    Address low = first + j * in.pitch + k * in.slice_pitch, high = low + bytes_of(in_type);
    return mix(x.fraction, load<float>(low, in_type), load<float>(high, in_type));
  });
}

// blockIdx counts cubes. `shear` is the move along b and c for each step along a, in units of
// 2^-SHEAR_BITS.
extern "C" __global__ void __launch_bounds__(SIDE * SIDE, 5)
    resample_tiles(Baked in_type, Baked out_type, BakedFlag is_linear, Baked rule, Baked lane_axis,
                   CuboidView in, CuboidView out, Matrix matrix, Reach reach, int shear_b,
                   int shear_c, float outside) {
  in.element_bytes = bytes_of(in_type);
  int3 corner = make_int3(blockIdx.x * SIDE, blockIdx.y * SIDE, blockIdx.z * SIDE);
  int3 turned_corner = exchange_x_with(lane_axis, corner);
  int x = threadIdx.x, y = threadIdx.y;
  auto sheared = [&](int shear) { return (x * shear + (1 << (SHEAR_BITS - 1))) >> SHEAR_BITS; };
  Line line = {lane_axis, x, (y + sheared(shear_b)) & (SIDE - 1), sheared(shear_c), is_linear != 0};

  int sizes[] = {in.width, in.height, in.depth};
  bool is_inside = true, is_outside = false;
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    Fixed origin = matrix.along(axis, turned_corner.x, turned_corner.y, turned_corner.z);
    int lowest = (origin + reach.least[axis]) >> FRACTION_BITS;
    int highest = ((origin + reach.greatest[axis]) >> FRACTION_BITS) + is_linear;
    is_inside &= lowest >= 0 && highest < sizes[axis];
    is_outside |= highest < 0 || lowest >= sizes[axis];
    const Fixed* row = matrix.rows[axis];
    line.starts[axis] = origin + row[0] * (unsigned)line.a + row[1] * (unsigned)line.b;
    line.steps[axis] = row[2];
  }
  is_outside &= rule == CONSTANT;

  if (is_inside) {
    line.fill<RUN_INSIDE>([&](auto u, auto v, auto w, auto mix) {
      return sample_inside(in, in_type, u, v, w, is_linear, inside(mix));
    });
  } else if (!is_outside) {
    line.fill<RUN_AT_EDGE>([&](auto u, auto v, auto w, auto mix) {
      return interpolate(in, in_type, u, v, w, rule, outside, mix);
    });
  }
  __syncthreads();

  if (corner.x + x >= out.width || corner.y + y >= out.height) return;
  Address target =
      row_of(out, corner.y + y, corner.z) + (Address)(corner.x + x) * bytes_of(out_type);
  with_type<float>(out_type, [&](auto tag) {
#pragma unroll
    for (int z = 0; z < SIDE; z++, target += out.slice_pitch) {
      float value = is_outside ? outside : cell(lane_axis, make_int3(x, y, z));
      if (corner.z + z < out.depth) assign(at<decltype(tag)>(target), value);
    }
  });
}
