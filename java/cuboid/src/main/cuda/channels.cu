// Moves values between a grid of several channels and one grid for each channel, as bits.
//
// A thread takes neighbouring values of the interleaved grid a warp apart, so that every access of
// a warp is to whole stretches of rows.

#include "runs.cuh"

constexpr int MOST_CHANNELS = 4;  //! java

struct Planes {
  CuboidView views[MOST_CHANNELS];
};

template <class Word>
__device__ __forceinline__ void move_run(const CuboidView& whole, const Planes& planes,
                                         int channels, bool splits, int y, int z) {
  Word* sources[RUN];
  Word* targets[RUN];
  Word words[RUN];
  int left = whole.width * channels - run_start();
#pragma unroll
  for (int i = 0; i < RUN; i++) {
    unsigned value = run_start() + i * WARP;
    Address plane = row_of(planes.views[0], y, z);
#pragma unroll
    for (int channel = 1; channel < MOST_CHANNELS; channel++) {
      if (channel < channels && value % channels == channel) {
        plane = row_of(planes.views[channel], y, z);
      }
    }
    Word* interleaved = &at<Word>(row_of(whole, y, z)) + value;
    Word* separate = &at<Word>(plane) + value / channels;
    sources[i] = splits ? interleaved : separate;
    targets[i] = splits ? separate : interleaved;
    words[i] = i * WARP < left ? *sources[i] : 0;
  }
#pragma unroll
  for (int i = 0; i < RUN; i++) {
    if (i * WARP < left) *targets[i] = words[i];
  }
}

extern "C" __global__ void move_channels(Baked value_bytes, Baked channels, BakedFlag splits,
                                         CuboidView whole, Planes planes) {
  for_each_row(whole.height, whole.depth, [&](int y, int z) {
    if (value_bytes == 1) move_run<char>(whole, planes, channels, splits, y, z);
    if (value_bytes == 2) move_run<short>(whole, planes, channels, splits, y, z);
    if (value_bytes == 4) move_run<int>(whole, planes, channels, splits, y, z);
    if (value_bytes == 8) move_run<long long>(whole, planes, channels, splits, y, z);
  });
}
