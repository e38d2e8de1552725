// Combining many values into one, in double arithmetic and a fixed order. REDUCTION picks how.
#pragma once
#include "elements.cuh"

constexpr int WARP = 32;
constexpr int WARPS = 8;  // a block is WARP x WARPS threads

struct Sum {
  static __device__ double identity() { return 0; }
  static __device__ double combine(double a, double b) { return a + b; }
};

// Unlike fmin and fmax, these keep a NaN.
struct Min {
  static __device__ double identity() { return __longlong_as_double(0x7ff0000000000000); }
  static __device__ double combine(double a, double b) { return a < b || a != a ? a : b; }
};

struct Max {
  static __device__ double identity() { return -Min::identity(); }
  static __device__ double combine(double a, double b) { return a > b || a != a ? a : b; }
};

// Tells the caches that the value will not be needed again.
template <class T>
__device__ inline T read_once(const T& value) {
  return __ldcs(&value);
}

__device__ inline Half read_once(const Half& value) { return {read_once(value.bits)}; }

// Adds `count` values that lie `step` bytes apart to a total, with BATCH loads in flight.
template <class T, int BATCH>
__device__ __forceinline__ double accumulate(double total, Address address, Address step,
                                             int count) {
#pragma unroll 1
  for (; count > 0; count -= BATCH, address += BATCH * step) {
    T batch[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      batch[i] = i < count ? read_once(at<T>(address + i * step)) : T();
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (i < count) total = REDUCTION::combine(total, widen<double>(batch[i]));
    }
  }
  return total;
}

// How many of `size` values go to one of several lanes that take turns.
__device__ inline int share_of(int size, int lane, int lanes) {
  return (size - lane + lanes - 1) / lanes;
}

// Combines the totals of a warp. The first thread gets the result.
__device__ inline double combine_across_x(double total) {
#pragma unroll
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    total = REDUCTION::combine(total, __shfl_down_sync(~0u, total, distance));
  }
  return total;
}

// Combines the totals of the threads that share an x. Those of the first warp get the results.
__device__ inline double combine_across_y(double total) {
  __shared__ double totals[WARPS][WARP];
  totals[threadIdx.y][threadIdx.x] = total;
  __syncthreads();
  if (threadIdx.y == 0) {
    for (int y = 1; y < WARPS; y++) total = REDUCTION::combine(total, totals[y][threadIdx.x]);
  }
  __syncthreads();
  return total;
}
