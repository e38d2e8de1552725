// Reduces all the values of a grid to one double for each block, and those to one.
#include "reduction.cuh"

constexpr int BATCH = 24;
constexpr int SEGMENT = WARP * BATCH;  // the values of a row that one warp takes at a time

extern "C" __global__ void __launch_bounds__(WARP * WARPS, 4)
    reduce(CuboidView in, int type, CuboidView totals) {
  int values = values_per_row(in, type);
  double total = REDUCTION::identity();
  with_type<double>(type, [&](auto tag) {
    using T = decltype(tag);
    for_each_row(in.height, in.depth, [&](int y, int z) {
#pragma unroll 1
      for (int x = blockIdx.x * SEGMENT; x < values; x += gridDim.x * SEGMENT) {
        Address first = row_of(in, y, z) + (x + threadIdx.x) * sizeof(T);
        int count = share_of(min(values - x, SEGMENT), threadIdx.x, WARP);
        total = accumulate<T, BATCH>(total, first, WARP * sizeof(T), count);
      }
    });
  });
  total = combine_across_x(combine_across_y(total));
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    (&at<double>(totals.data))[block] = total;
  }
}

// One block reduces the totals that `reduce` left, and replaces the first with the result.
extern "C" __global__ void __launch_bounds__(WARP * WARPS) finish(CuboidView totals) {
  int thread = threadIdx.x + WARP * threadIdx.y;
  int count = share_of(totals.width, thread, WARP * WARPS);
  Address first = totals.data + thread * sizeof(double);
  Address step = WARP * WARPS * sizeof(double);
  double total = accumulate<double, 32>(REDUCTION::identity(), first, step, count);
  total = combine_across_x(combine_across_y(total));
  if (thread == 0) at<double>(totals.data) = total;
}
