// A separable filter in one pass over memory.
//
// A block takes a tile of the output's x and y, and marches it along z, one slice in each round. It
// loads the slice with the halo around the tile, filters that along x and then along y in shared
// memory, and adds the result to running sums in registers. There is one such sum for each output
// slice that the input slice contributes to. Every sum starts at zero and takes its taps in
// ascending order, so a result does not depend on where it lies or on the shape of the tile.
//
// The file that includes this one defines three names. RADIUS is the largest radius served along x
// and y, which sets the size of the halo. Z_RADIUS is the largest along z, which sets the number of
// running sums. TILE_HEIGHT is the tile's size along y.
//
// A Filter says what a sum is. It has these members:
//   Value                         the type that is summed
//   Bits                          an unsigned type of 4 bytes, or of 8 if the input has that many
//   in_type, out_type, outside    the element types, and the Value of a constant boundary
//   with_decoder(body)            calls body with a function from an input's bits to its Value
//   add(axis, tap, value, sum)    the sum with one more tap. Along z the taps count backwards
//   with_writer(body)             calls body with a function that stores a Value at an address
#pragma once
#include "boundary.cuh"
#include "elements.cuh"

constexpr int TILE_WIDTH = 32;  //! java
constexpr int THREADS = 256;    //! java

// A baked count of taps has this value if the kernel must read an ordinary argument instead.
constexpr int NOT_BAKED = -1;  //! java

constexpr int TAPS = 2 * RADIUS + 1;
constexpr int Z_TAPS = 2 * Z_RADIUS + 1;

// The sides of the tile with its halo.
constexpr int SPAN_X = TILE_WIDTH + 2 * RADIUS, SPAN_Y = TILE_HEIGHT + 2 * RADIUS;

// A thread filters runs of X_RUN outputs along x, and one run of Y_RUN outputs along y. It keeps
// the running sums along z for that one run.
constexpr int X_RUN = 8;
constexpr int Y_RUN = TILE_WIDTH * TILE_HEIGHT / THREADS;

constexpr bool IS_TALL = Y_RUN > 4;

// A multiprocessor runs as many blocks at once as its registers allow, so that one can work while
// another waits at a barrier.
constexpr int RESIDENT_BLOCKS = IS_TALL                                     ? 1
                                : RADIUS + Z_RADIUS <= 8                    ? 3
                                : Z_RADIUS <= 10 && RADIUS + Z_RADIUS <= 22 ? 2
                                                                            : 1;

// With only one block on a multiprocessor, nothing computes while that block passes the next slice
// on. So if the registers allow it, the block does that before the pass along z, whose arithmetic
// then overlaps with the loads and stores.
constexpr bool LOADS_EARLY = Y_RUN > 8 && RADIUS <= 8;

// The threads load as a square with the side LOADERS, which they move over the tile and its halo.
constexpr int LOADERS = 16;
constexpr int LOADS_X = (SPAN_X + LOADERS - 1) / LOADERS;
constexpr int LOADS_Y = (SPAN_Y + LOADERS - 1) / LOADERS;

// Threads read a run's inputs as vectors: of four values if its length allows, else of two.
constexpr int vector_for(int run) { return run % 4 == 0 ? 4 : 2; }

// The length in shared memory of a row that is read in such vectors. The padding keeps threads that
// read from neighbouring rows off each other's banks.
template <class Value>
constexpr int padded(int values, int run) {
  return values + vector_for(run) * sizeof(float) / sizeof(Value);
}

// A slice of the tile with its halo, as it was loaded, by row and column.
template <class Value>
using RawSlice = Value[LOADS_Y * LOADERS][padded<Value>(LOADS_X * LOADERS, X_RUN)];

// The same slice after the pass along x, by column and row. It is transposed so that the pass along
// y can read vectors, as the pass along x does.
template <class Value>
using FilteredSlice = Value[TILE_WIDTH][padded<Value>(SPAN_Y, Y_RUN)];

static_assert(RADIUS % 4 == 0 && Y_RUN % 2 == 0, "runs must be read in whole vectors");
static_assert(LOADS_X * LOADS_Y <= 32, "a thread's values must each have a bit in one word");

enum { X, Y, Z };

// Calls body(k) for each k below `taps`. The loop is unrolled, so that arrays that are indexed by k
// can live in registers.
template <int MOST, class Body>
__device__ __forceinline__ void for_each_tap(int taps, Body body) {
  body(0);
#pragma unroll
  for (int k = 1; k < MOST; k++) {
    if (k >= taps) break;
    body(k);
  }
}

// One thread's share of bringing a slice of the tile into shared memory. It loads a value even for
// a position that holds a constant boundary, and replaces that value afterwards, which saves a test
// for each load.
template <class Bits>
struct Loader {
  int column, row;  // This thread's first value lies here in the tile with its halo.
  int2 span;        // This is the size of the tile with as much halo as the taps need.

  // The address of a value is that of its slice, plus a row offset in bytes, plus a column offset
  // in elements.
  Address row_offsets[LOADS_Y];
  int column_offsets[LOADS_X];

  // Most tiles do not reach past the left or the right edge. Their row offsets lead all the way to
  // the thread's first column. That makes the column offsets constants, which cost a load nothing.
  // Only tall tiles do this. The others would need more registers, and fewer blocks would fit.
  bool is_inside_along_x;

  // These have a bit for each value that the constant replaces: in every slice, and in this slice.
  unsigned outside_xy = 0, outside_now;

  // The values are kept as they are stored. Converting one at once would make the thread wait for
  // its load, instead of filtering the slice before in the meantime.
  Bits bits[LOADS_Y][LOADS_X];

  // `start` is the position in the input of the first value of the tile with its halo.
  __device__ Loader(const CuboidView& in, int2 start, int3 taps, int rule) {
    int half_warp = threadIdx.x / LOADERS;
    column = threadIdx.x % LOADERS;
    span = make_int2(TILE_WIDTH + taps.x - 1, TILE_HEIGHT + taps.y - 1);
    // The halves of a warp take rows four apart, which lie on opposite banks.
    row = (half_warp & 8) + (half_warp & 1) * 4 + (half_warp >> 1 & 3);
    is_inside_along_x = IS_TALL && start.x >= 0 && start.x + span.x <= in.width;
    unsigned first_x;
#pragma unroll
    for (int i = 0; i < LOADS_X; i++) {
      int x = index_of(start.x + min(column + i * LOADERS, span.x - 1), in.width, rule);
      if (i == 0) first_x = is_inside_along_x ? x : 0;
      column_offsets[i] = max(x, 0) - first_x;
      for (int j = 0; j < LOADS_Y; j++) outside_xy |= x == OUTSIDE ? bit(j, i) : 0;
    }
#pragma unroll
    for (int j = 0; j < LOADS_Y; j++) {
      int y = index_of(start.y + min(row + j * LOADERS, span.y - 1), in.height, rule);
      row_offsets[j] = max(y, 0) * in.pitch + (Address)first_x * (unsigned)in.element_bytes;
      for (int i = 0; i < LOADS_X; i++) outside_xy |= y == OUTSIDE ? bit(j, i) : 0;
    }
  }

  static __device__ unsigned bit(int j, int i) { return 1u << (j * LOADS_X + i); }

  template <class Body>
  __device__ __forceinline__ void for_each_value(Body body) const {
#pragma unroll
    for (int k = 0; k < LOADS_X * LOADS_Y; k++) {
      int j = k / LOADS_X, i = k % LOADS_X;
      if (j * LOADERS < span.y && i * LOADERS < span.x) body(j, i);
    }
  }

  template <class Stored>
  __device__ __forceinline__ void load_as(Address slice, int element_bytes) {
    auto value = [&](int j, int offset) -> const Stored& {
      return at<Stored>(slice + row_offsets[j] + (long long)offset * element_bytes);
    };
    if (is_inside_along_x) {
      // If both branches had the same kind of load, the compiler would merge them again.
      for_each_value([&](int j, int i) {
        bool is_whole = (i + 1) * LOADERS <= span.x;
        bits[j][i] = __ldg(&value(j, is_whole ? i * LOADERS : column_offsets[i]));
      });
    } else {
      for_each_value([&](int j, int i) { bits[j][i] = value(j, column_offsets[i]); });
    }
  }

  // Starts to load the slice with the index z, which may be OUTSIDE.
  __device__ __forceinline__ void fetch(const CuboidView& in, int type, int z) {
    outside_now = z == OUTSIDE ? ~0u : outside_xy;
    Address slice = row_of(in, 0, max(z, 0));
    if (bytes_of(type) == 1) {
      load_as<unsigned char>(slice, in.element_bytes);
    } else if (bytes_of(type) == 2) {
      load_as<unsigned short>(slice, in.element_bytes);
    } else {
      load_as<Bits>(slice, in.element_bytes);
    }
  }

  // Waits for the values that were fetched last, and puts them into shared memory. Then it starts
  // to fetch the slice with the index `next`, if that is wanted.
  template <class Filter>
  __device__ __forceinline__ void advance(const Filter& filter, const CuboidView& in,
                                          RawSlice<typename Filter::Value>& raw, int next,
                                          bool is_wanted) {
    filter.with_decoder([&](auto decode) {
      for_each_value([&](int j, int i) { cell(raw, j, i) = decode(bits[j][i]); });
    });
    unsigned outside = outside_now;
    if (is_wanted) fetch(in, filter.in_type, next);
    if (outside == 0) return;
    for_each_value([&](int j, int i) {
      if (outside & bit(j, i)) cell(raw, j, i) = filter.outside;
    });
  }

  template <class Slice>
  __device__ __forceinline__ auto& cell(Slice& raw, int j, int i) const {
    return raw[row + j * LOADERS][column + i * LOADERS];
  }
};

// Reads COUNT values from shared memory, in loads of 8 or 16 bytes. NVRTC could join plain loads
// into these by itself. But it then repeats one of them in some runs and not in others, and two
// builds of the same source would differ.
template <int COUNT, class Value>
__device__ __forceinline__ void read_vector(const Value* from, Value* to) {
  static_assert(COUNT == 4 || sizeof(Value) == 4, "rows are not padded for pairs of wide values");
  constexpr int WORDS = COUNT * sizeof(Value) / 4;
  Address address = __cvta_generic_to_shared(from);
  unsigned words[WORDS];
#pragma unroll
  for (int i = 0; i < WORDS; i += 4) {
    if constexpr (WORDS == 2) {
      asm volatile("ld.shared.v2.b32 {%0, %1}, [%2];"
                   : "=r"(words[0]), "=r"(words[1])
                   : "l"(address));
    } else {
      asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words[i]), "=r"(words[i + 1]), "=r"(words[i + 2]), "=r"(words[i + 3])
                   : "l"(address + 4 * i));
    }
  }
  memcpy(to, words, sizeof(words));
}

// Filters a run of COUNT neighbouring outputs along x or y. `from` holds the inputs of their taps
// side by side in shared memory, and the sums start at zero.
template <int COUNT, class Filter, class Value>
__device__ __forceinline__ void filter_run(const Filter& filter, int axis, const Value* from,
                                           Value (&sums)[COUNT], int taps) {
  constexpr int PACKED = vector_for(COUNT);
  Value window[COUNT + 2 * RADIUS];
#pragma unroll
  for (int i = 0; i < COUNT + 2 * RADIUS; i += PACKED) read_vector<PACKED>(from + i, window + i);
  for_each_tap<TAPS>(taps, [&](int k) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) sums[i] = filter.add(axis, k, window[i + k], sums[i]);
  });
}

// Filters the tile and the rows of its halo along x. The runs are numbered down the rows, and are
// dealt out to the threads in turn.
template <class Filter, class Value = typename Filter::Value>
__device__ __forceinline__ void filter_x(const Filter& filter,
                                         const RawSlice<typename Filter::Value>& raw,
                                         FilteredSlice<typename Filter::Value>& filtered,
                                         int taps) {
  constexpr int RUNS = SPAN_Y * (TILE_WIDTH / X_RUN);
#pragma unroll
  for (int dealt = 0; dealt < RUNS; dealt += THREADS) {
    unsigned run = dealt + threadIdx.x, x = run / SPAN_Y * X_RUN, y = run % SPAN_Y;
    if (dealt + THREADS > RUNS && x >= TILE_WIDTH) break;
    Value sums[X_RUN] = {};
    filter_run(filter, X, &raw[y][x], sums, taps);
#pragma unroll
    for (int i = 0; i < X_RUN; i++) filtered[x + i][y] = sums[i];
  }
}

// Adds a slice to the running sums. The sum in pending[k] lacks k more slices, so pending[0] is
// finished. Each sum moves down by one place as it takes its tap, which is why the taps along z
// count backwards. The places past the last tap stay zero.
template <class Filter, class Value>
__device__ __forceinline__ void filter_z(const Filter& filter, const Value (&slice)[Y_RUN],
                                         Value (&pending)[Z_TAPS + 1][Y_RUN], int taps) {
  for_each_tap<Z_TAPS>(taps, [&](int k) {
#pragma unroll
    for (int i = 0; i < Y_RUN; i++) pending[k][i] = filter.add(Z, k, slice[i], pending[k + 1][i]);
  });
}

// `first_tap` is the offset from an output to the input of its first tap. blockIdx.x counts tiles,
// blockIdx.y counts slabs of `slices` slices, and blockIdx.z counts channels.
template <class Filter>
__device__ __forceinline__ void fused_pass(const Filter& filter, int channels, CuboidView in,
                                           CuboidView out, int3 first_tap, int3 taps, int rule,
                                           int slices) {
  typedef typename Filter::Value Value;
  __shared__ __align__(16) RawSlice<Value> raw;
  __shared__ __align__(16) FilteredSlice<Value> filtered;

  in.element_bytes = channels * bytes_of(filter.in_type);
  in.data += blockIdx.z * bytes_of(filter.in_type);
  out.data += blockIdx.z * bytes_of(filter.out_type);

  unsigned tiles_across = (out.width + TILE_WIDTH - 1) / TILE_WIDTH;
  int2 corner =
      make_int2(blockIdx.x % tiles_across * TILE_WIDTH, blockIdx.x / tiles_across * TILE_HEIGHT);
  int first = blockIdx.y * slices;
  int end = min(first + slices, out.depth);

  int column = threadIdx.x % TILE_WIDTH;
  int row = threadIdx.x / TILE_WIDTH * Y_RUN;
  int rows_to_write = corner.x + column < out.width ? out.height - corner.y - row : 0;
  Address target =
      row_of(out, corner.y + row, first) + (long long)(corner.x + column) * out.element_bytes;

  int2 start = make_int2(corner.x + first_tap.x, corner.y + first_tap.y);
  Loader<typename Filter::Bits> loader(in, start, taps, rule);
  Value pending[Z_TAPS + 1][Y_RUN] = {};
  loader.fetch(in, filter.in_type, index_of(first + first_tap.z, in.depth, rule));

  // The round z takes in the input's slice z + last_tap, which finishes the output's slice z.
  int last_tap = first_tap.z + taps.z - 1;
  auto slice_for = [&](int z) { return index_of(z + last_tap, in.depth, rule); };
  int z = first - (taps.z - 1);
  if (LOADS_EARLY) loader.advance(filter, in, raw, slice_for(z + 1), true);
#pragma unroll 1
  for (; z < end; z++) {
    int next = slice_for(z + (LOADS_EARLY ? 2 : 1));
    if (!LOADS_EARLY) loader.advance(filter, in, raw, next, z + 1 < end);
    __syncthreads();
    filter_x(filter, raw, filtered, taps.x);
    __syncthreads();

    Value slice[Y_RUN] = {};
    filter_run(filter, Y, &filtered[column][row], slice, taps.y);
    if (LOADS_EARLY) loader.advance(filter, in, raw, next, true);
    filter_z(filter, slice, pending, taps.z);

    // A branch around the stores would keep the compiler from mixing them into the arithmetic.
    if (!LOADS_EARLY && z < first) continue;
    int count = z < first ? 0 : rows_to_write;
    filter.with_writer([&](auto write) {
      Address cell = target;
#pragma unroll
      for (int i = 0; i < Y_RUN; i++, cell += out.pitch) {
        if (i < count) write(cell, pending[0][i]);
      }
    });
    if (z >= first) target += out.slice_pitch;
  }
}
