// Element-wise work. Each thread takes a run of values that lie a warp apart, so that its loads are
// in flight together and a warp's are adjacent, whatever the alignment.
#pragma once
#include "elements.cuh"

constexpr int RUN = 4;  //! java
constexpr int WARPS = 8;  //! java

// The x of this thread's first value. Blocks are one warp wide.
__device__ inline int run_start() { return blockIdx.x * (WARP * RUN) + threadIdx.x; }

template <class Real>
struct Run {
  Real values[RUN];

  __device__ __forceinline__ void load(const CuboidView& view, int type, int y, int z) {
    visit(view, type, y, z, [](auto& cell, Real& value) { value = widen<Real>(cell); });
  }

  __device__ __forceinline__ void store(const CuboidView& view, int type, int y, int z) {
    visit(view, type, y, z, [](auto& cell, Real& value) { assign(cell, value); });
  }

 private:
  template <class Body>
  __device__ __forceinline__ void visit(const CuboidView& view, int type, int y, int z, Body body) {
    with_type<Real>(type, [&](auto tag) {
      using T = decltype(tag);
      int left = view.width * (view.element_bytes / (unsigned)sizeof(T)) - run_start();
      T* cells = &at<T>(row_of(view, y, z)) + run_start();
#pragma unroll
      for (int i = 0; i < RUN; i++) {
        if (i * WARP < left) body(cells[i * WARP], values[i]);
      }
    });
  }
};
