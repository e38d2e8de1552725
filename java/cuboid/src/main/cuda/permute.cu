// Reorders the axes of a grid, moving bits without looking at them.
//
// The axes are u, v and w: u is the output's x, and v is the input's x unless u is that too. Square
// tiles of u and v turn in shared memory, so that both grids are accessed along their rows.
#include "elements.cuh"

constexpr int TILE = 32;  //! java
constexpr int WARPS = 4;  //! java

// In bytes.
struct Steps {
  Address u, v, w;
};

// A thread moves TILE / WARPS words. It loads them all before it stores any, so that they are in
// flight together.
template <class Word>
__device__ __forceinline__ void move_tile(Address from, Steps in, Address to, Steps out, int u_left,
                                          int v_left, bool turns, void* shared) {
  constexpr int COUNT = TILE / WARPS;
  auto tile = static_cast<Word(*)[TILE + 1]>(shared);
  int lane = threadIdx.x, line = threadIdx.y;
  int lanes_left = turns ? v_left : u_left, lines_left = turns ? u_left : v_left;
  Address line_step = turns ? in.u : in.v;
  from += lane * (turns ? in.v : in.u) + line * line_step;
  to += lane * out.u + line * out.v;

  Word words[COUNT];
#pragma unroll
  for (int i = 0; i < COUNT; i++, from += WARPS * line_step) {
    words[i] = lane < lanes_left && line + i * WARPS < lines_left ? at<Word>(from) : 0;
  }
  if (turns) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) tile[lane][line + i * WARPS] = words[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < COUNT; i++) words[i] = tile[line + i * WARPS][lane];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < COUNT; i++, to += WARPS * out.v) {
    if (lane < u_left && line + i * WARPS < v_left) at<Word>(to) = words[i];
  }
}

// blockIdx.x counts tiles, and blockIdx.y positions along w.
extern "C" __global__ void __launch_bounds__(TILE * WARPS, 8)
    permute(Baked element_bytes, BakedFlag turns, CuboidView in, Steps in_steps, CuboidView out,
            Steps out_steps, int v_size, int w_size) {
  __shared__ long long shared[TILE * (TILE + 1)];
  unsigned tiles_across = (out.width + TILE - 1) / TILE;
  int u = blockIdx.x % tiles_across * TILE;
  int v = blockIdx.x / tiles_across * TILE;
#pragma unroll 1
  for (int w = blockIdx.y; w < w_size; w += gridDim.y) {
    auto move = [&](auto word, int offset) {
      move_tile<decltype(word)>(
          in.data + u * in_steps.u + v * in_steps.v + w * in_steps.w + offset, in_steps,
          out.data + u * out_steps.u + v * out_steps.v + w * out_steps.w + offset, out_steps,
          out.width - u, v_size - v, turns, shared);
    };
    // An element moves as the widest words that divide it, which three channels make narrow.
    auto move_as = [&](auto word) {
#pragma unroll 1
      for (int offset = 0; offset < element_bytes; offset += sizeof word) move(word, offset);
    };
    if (element_bytes % 8 == 0) {
      move_as(0ll);
    } else if (element_bytes % 4 == 0) {
      move_as(int());
    } else if (element_bytes % 2 == 0) {
      move_as(short());
    } else {
      move_as(char());
    }
  }
}
