// Reduces each line along one axis to one element.
//
// The two axes that remain are u and v, in their order. The output's steps along them are given in
// bytes, since it may have dropped the reduced axis or kept it.
#include "reduction.cuh"

// A warp shares each row. blockIdx.x counts channels.
extern "C" __global__ void __launch_bounds__(WARP * WARPS)
    project_rows(CuboidView in, int in_type, CuboidView out, int out_type, Address u_step,
                 Address v_step, double divisor) {
  for_each_row(in.height, in.depth, [&](int u, int v) {
    Address row = row_of(in, u, v) + blockIdx.x * bytes_of(in_type);
    Address first = row + threadIdx.x * in.element_bytes;
    double total = REDUCTION::identity();
    with_type<double>(in_type, [&](auto tag) {
      int count = share_of(in.width, threadIdx.x, WARP);
      total = accumulate<decltype(tag), 8>(total, first, WARP * in.element_bytes, count);
    });
    total = combine_across_x(total);
    if (threadIdx.x == 0) {
      Address target = out.data + u * u_step + v * v_step + blockIdx.x * bytes_of(out_type);
      store(target, out_type, total / divisor);
    }
  });
}

// A block's warps share the lines, along y or z, that start at WARP neighbouring values of a row.
extern "C" __global__ void __launch_bounds__(WARP * WARPS)
    project_columns(CuboidView in, int in_type, CuboidView out, int out_type, int along_z,
                    Address v_step, double divisor) {
  int u = blockIdx.x * WARP + threadIdx.x;
  bool exists = u < values_per_row(in, in_type);
  int count = exists ? share_of(along_z ? in.depth : in.height, threadIdx.y, WARPS) : 0;
  Address step = along_z ? in.slice_pitch : in.pitch;
#pragma unroll 1
  for (int v = blockIdx.y; v < (along_z ? in.height : in.depth); v += gridDim.y) {
    Address row = along_z ? row_of(in, v, threadIdx.y) : row_of(in, threadIdx.y, v);
    double total = REDUCTION::identity();
    with_type<double>(in_type, [&](auto tag) {
      total = accumulate<decltype(tag), 8>(total, row + u * sizeof(tag), WARPS * step, count);
    });
    total = combine_across_y(total);
    if (exists && threadIdx.y == 0) {
      store(out.data + (Address)u * bytes_of(out_type) + v * v_step, out_type, total / divisor);
    }
  }
}
