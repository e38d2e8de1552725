// Affine resampling of one channel in float arithmetic, for any transform of a volume.
//
// What limits this is the number of rows of the input that each load of a warp touches. So a block
// computes a cube of the output, whose inputs stay in the cache, and its threads do not walk along
// the output's rows. They walk along lines that are sheared to follow the input's rows, and that wrap
// around inside the cube. The results meet in shared memory, and leave it row by row.

#include "fixed_point.cuh"

constexpr int SIDE = 16;        //! java
constexpr int SHEAR_BITS = 8;  //! java
#ifndef RUN
#define RUN 4
#endif
#ifndef MINB
#define MINB 1
#endif
#ifndef ROWS
#define ROWS 1
#endif

typedef float Tile[SIDE][SIDE][SIDE];

// Leaves out the test for a fraction of zero, where the second neighbour is known to exist. If that
// neighbour is no number, the careful way takes over.
struct QuicklyInside {
  __device__ float operator()(float fraction, float low, float high) const {
    return fmaf(fraction, high - low, low);
  }
};
__device__ inline QuicklyInside inside(Quickly) { return {}; }
__device__ inline Carefully inside(Carefully) { return {}; }

// `reach` has the least and the greatest that each row of the matrix adds within a cube. `shear` is
// the move along y and z for each step along x, in units of 2^-SHEAR_BITS. blockIdx counts cubes.
struct Reach {
  Fixed least[3], greatest[3];
};

extern "C" __global__ void __launch_bounds__(SIDE * SIDE, MINB)
    resample_tiles(Baked in_type, Baked out_type, BakedFlag is_linear, Baked rule, CuboidView in,
                   CuboidView out, Matrix matrix, Reach reach, int shear_y, int shear_z,
                   float outside) {
  __shared__ Tile tile;
  in.element_bytes = bytes_of(in_type);
  int3 corner = make_int3(blockIdx.x * SIDE, blockIdx.y * SIDE, blockIdx.z * SIDE);
  int x = threadIdx.x;
  int y = (threadIdx.y + ((x * shear_y + (1 << SHEAR_BITS - 1)) >> SHEAR_BITS)) & (SIDE - 1);
  int first_z = (x * shear_z + (1 << SHEAR_BITS - 1)) >> SHEAR_BITS;

  int sizes[] = {in.width, in.height, in.depth};
  bool is_inside = true, is_outside = false;
  Fixed starts[3];
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    Fixed origin = matrix.along(axis, corner.x, corner.y, corner.z);
    int lowest = (origin + reach.least[axis]) >> FRACTION_BITS;
    int highest = ((origin + reach.greatest[axis]) >> FRACTION_BITS) + is_linear;
    is_inside &= lowest >= 0 && highest < sizes[axis];
    is_outside |= highest < 0 || lowest >= sizes[axis];
    starts[axis] = origin + matrix.rows[axis][0] * (unsigned)x + matrix.rows[axis][1] * (unsigned)y;
  }
  is_outside &= rule == CONSTANT;

  // Sets the thread's line of the tile from sample(x, y, z, mix), in runs whose loads overlap.
  auto fill = [&](auto run, auto sample) {
    constexpr int COUNT = sizeof run.unused;
#pragma unroll 1
    for (int done = 0; done < SIDE; done += COUNT) {
      auto z_of = [&](int i) -> unsigned { return (first_z + done + i) & (SIDE - 1); };
      sample_each<COUNT>(
          [&](int i, auto mix) {
            auto along = [&](int axis) {
              return split(starts[axis] + matrix.rows[axis][2] * z_of(i), is_linear);
            };
            return sample(along(0), along(1), along(2), mix);
          },
          [&](int i, float value) { tile[z_of(i)][y][x] = value; });
    }
  };
  struct Long { char unused[RUN]; };
  struct Short { char unused[ROWS]; };
  with_type<float>(in_type, [&](auto tag) {
    using T = decltype(tag);
    if (is_inside) {
      fill(Long(), [&](Between<float> u, Between<float> v, Between<float> w, auto mix) {
        // No device has a pitch of more than 31 bits.
        Address first = in.data + (unsigned)w.below * in.slice_pitch +
                        (Address)(unsigned)v.below * (unsigned)in.pitch + (unsigned)u.below * sizeof(T);
        if (!is_linear) return widen<float>(at<T>(first));
        return mix_square(v, w, inside(mix), [&](int j, int k) {
          const T* pair = &at<T>(first + j * in.pitch + k * in.slice_pitch);
          return inside(mix)(u.fraction, widen<float>(pair[0]), widen<float>(pair[1]));
        });
      });
    } else if (!is_outside) {
      fill(Short(), [&](Between<float> u, Between<float> v, Between<float> w, auto mix) {
        return interpolate<T>(in, u, v, w, rule, outside, mix);
      });
    }
  });
  __syncthreads();

  if (corner.x + x >= out.width || corner.y + threadIdx.y >= out.height) return;
  Address target =
      row_of(out, corner.y + threadIdx.y, corner.z) + (Address)(corner.x + x) * bytes_of(out_type);
  with_type<float>(out_type, [&](auto tag) {
#pragma unroll
    for (int z = 0; z < SIDE; z++, target += out.slice_pitch) {
      float value = is_outside ? outside : tile[z][threadIdx.y][x];
      if (corner.z + z < out.depth) assign(at<decltype(tag)>(target), value);
    }
  });
}
