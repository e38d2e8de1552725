// A convolution along one axis, of any radius, with arithmetic in REAL.
//
// Its sums are those of convolve_fused.cu: from zero, by ascending taps.
#include "boundary.cuh"
#include "elements.cuh"

constexpr int RUN = 4;  // a thread's neighbouring outputs along the axis, which share their inputs
constexpr int CHUNK = 256;

struct Chunk {
  double values[CHUNK];
};

// Weights arrive as arguments because a graph can capture those, but not an upload.
extern "C" __global__ void store_weights(CuboidView weights, Chunk chunk) {
#pragma unroll 1
  for (int i = 0; i < weights.width; i++) (&at<REAL>(weights.data))[i] = chunk.values[i];
}

// The launch covers values, not elements, and has one thread for each run along the axis.
extern "C" __global__ void convolve_axis(CuboidView in, int in_type, CuboidView out, int out_type,
                                         CuboidView weights, int axis, int rule, double outside) {
  int channels = in.element_bytes / bytes_of(in_type);
  int size = axis == 0 ? in.width : axis == 1 ? in.height : in.depth;
  int runs = (size + RUN - 1) / RUN;
  int value = blockIdx.x * blockDim.x + threadIdx.x;
  int x = value / channels;
  int channel = value % channels;
  if (x >= (axis == 0 ? runs : in.width)) return;

  auto step_in = [&](const CuboidView& view) -> Address {
    return axis == 0 ? view.element_bytes : axis == 1 ? view.pitch : view.slice_pitch;
  };
  for_each_row(axis == 1 ? runs : in.height, axis == 2 ? runs : in.depth, [&](int y, int z) {
    auto line_in = [&](const CuboidView& view, int type) {
      return row_of(view, axis == 1 ? 0 : y, axis == 2 ? 0 : z) +
             (Address)(axis == 0 ? 0 : x) * view.element_bytes + channel * bytes_of(type);
    };
    int first = RUN * (axis == 0 ? x : axis == 1 ? y : z);
    Address source = line_in(in, in_type);
    Address step = step_in(in);
    REAL window[RUN] = {};
    REAL sums[RUN] = {};

    with_type<REAL>(in_type, [&](auto tag) {
#pragma unroll 1
      for (int tap = 1 - RUN; tap < weights.width; tap++) {
        int index = index_of(first - weights.width / 2 + tap + RUN - 1, size, rule);
        for (int i = 0; i + 1 < RUN; i++) window[i] = window[i + 1];
        window[RUN - 1] = index == OUTSIDE
                              ? (REAL)outside
                              : widen<REAL>(at<decltype(tag)>(source + (unsigned)index * step));
        if (tap < 0) continue;
        REAL weight = (&at<REAL>(weights.data))[tap];
        for (int i = 0; i < RUN; i++) sums[i] = fma(weight, window[i], sums[i]);
      }
    });

    Address target = line_in(out, out_type);
#pragma unroll
    for (int i = 0; i < RUN; i++) {
      if (first + i < size) store(target + (first + i) * step_in(out), out_type, sums[i]);
    }
  });
}
