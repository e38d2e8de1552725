// Reduces all the values of a grid to one double for each block, and those to one.
//
//! variant REDUCTION: Min, Max, Sum

#include "reduction.cuh"

// The part of a row that one warp takes at a time: this many values, or for a type of less than
// four bytes as many as fill the same room.
constexpr int SEGMENT = 768;  //! java

// The vectors of 16 bytes that a thread has in flight.
constexpr int VECTORS = 6;  //! java

// The type of a word that has the order of the integer of type T in its top bits.
template <class T> struct OrderedBy;
template <> struct OrderedBy<unsigned char> { using Word = unsigned; };
template <> struct OrderedBy<unsigned short> { using Word = unsigned; };
template <> struct OrderedBy<signed char> { using Word = int; };
template <> struct OrderedBy<short> { using Word = int; };

// Calls add(value) with the values that a vector holds, or with the only one that can win. That is
// found by shifting each to the top of a word, which takes half the work of unpacking them.
template <class T, class Add>
__device__ __forceinline__ void unpack(uint4 vector, Add add) {
  unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
  if constexpr (REDUCTION<T>::PICKS_ONE && TotalOf<T>(0.5) == 0) {
    using Word = typename OrderedBy<T>::Word;
    Word best = words[0];
#pragma unroll
    for (int byte = sizeof(T); byte < sizeof vector; byte += sizeof(T)) {
      best = REDUCTION<Word>::combine(best, Word(words[byte / 4] << byte % 4 * 8));
    }
    add(T(best >> (32 - 8 * sizeof(T))));
  } else {
#pragma unroll
    for (int byte = 0; byte < sizeof vector; byte += sizeof(T)) {
      add(from_bits(words[byte / 4] >> byte % 4 * 8, T()));
    }
  }
}

// Single bytes and halves would leave too few bytes in flight to keep the memory busy. So this
// reads the aligned middle of a segment 16 bytes at a time, and only its two ends value by value.
template <class T>
__device__ __forceinline__ TotalOf<T> accumulate_packed(TotalOf<T> total, Address first, int count,
                                                        int lanes) {
  using Partial = typename REDUCTION<T>::Partial;
  constexpr int PACKED = sizeof(uint4) / sizeof(T);
  int head = min((int)((unsigned)-first % sizeof(uint4) / sizeof(T)), count);
  int vectors = (unsigned)(count - head) / PACKED;
  int loose_count = count - vectors * PACKED;
  auto loose = [&](int i) {
    return read_once((&at<T>(first))[i < head ? i : i + vectors * PACKED]);
  };
  const uint4* middle = &at<uint4>(first + head * sizeof(T));

  Partial partial = REDUCTION<T>::identity();
  auto add = [&](T value) { partial = REDUCTION<T>::combine(partial, widen<Partial>(value)); };
  T own_loose = threadIdx.x < loose_count ? loose(threadIdx.x) : T();
#pragma unroll 1
  for (int next = threadIdx.x; next < vectors; next += VECTORS * lanes) {
    uint4 batch[VECTORS];
#pragma unroll
    for (int i = 0; i < VECTORS; i++) {
      batch[i] = next + i * lanes < vectors ? read_once(middle[next + i * lanes]) : uint4{};
    }
#pragma unroll
    for (int i = 0; i < VECTORS; i++) {
      if (next + i * lanes < vectors) unpack<T>(batch[i], add);
    }
  }
  if (threadIdx.x < loose_count) add(own_loose);
#pragma unroll 1
  for (int i = threadIdx.x + lanes; i < loose_count; i += lanes) add(loose(i));
  return REDUCTION<T>::combine(total, (TotalOf<T>)partial);
}

// A row of the block, which is `lanes` wide, takes each segment. Where the order of the values
// matters, that must be a whole warp.
extern "C" __global__ void __launch_bounds__(WARP * WARPS, 5)
    reduce(Baked type, Baked lanes, CuboidView in, CuboidView totals) {
  int values = values_per_row(in, type);
  with_type<double>(type, [&](auto tag) {
    using T = decltype(tag);
    constexpr bool IS_NARROW = sizeof(T) < sizeof(float);
    constexpr int LENGTH = IS_NARROW ? SEGMENT * sizeof(float) / sizeof(T) : SEGMENT;
    TotalOf<T> total = REDUCTION<T>::identity();
    for_each_row(in.height, in.depth, [&](int y, int z) {
#pragma unroll 1
      for (int x = blockIdx.x * LENGTH; x < values; x += gridDim.x * LENGTH) {
        Address first = row_of(in, y, z) + x * sizeof(T);
        int count = min(values - x, LENGTH);
        if constexpr (IS_NARROW && REDUCTION<T>::ANY_ORDER) {
          total = accumulate_packed<T>(total, first, count, lanes);
        } else {
          total =
              accumulate<T, SEGMENT / WARP>(total, first + threadIdx.x * sizeof(T),
                                            WARP * sizeof(T), share_of(count, threadIdx.x, WARP));
        }
      }
    });
    total = combine_across_x<T>(combine_across_y<T>(total));
    if (threadIdx.x == 0 && threadIdx.y == 0) {
      unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
      (&at<double>(totals.data))[block] = total;
    }
  });
}

// One block reduces the totals that `reduce` left, and replaces the first with the result.
extern "C" __global__ void __launch_bounds__(WARP * WARPS) finish(CuboidView totals) {
  int thread = threadIdx.x + WARP * threadIdx.y;
  int count = share_of(totals.width, thread, WARP * WARPS);
  Address first = totals.data + thread * sizeof(double);
  Address step = WARP * WARPS * sizeof(double);
  double total = accumulate<double, 32>(REDUCTION<double>::identity(), first, step, count);
  total = combine_across_x<double>(combine_across_y<double>(total));
  if (thread == 0) at<double>(totals.data) = total;
}
