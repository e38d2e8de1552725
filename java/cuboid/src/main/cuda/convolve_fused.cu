// A separable convolution in one pass over memory, in float arithmetic.
//
// A block marches a tile along z. It filters each slice along x and then y in shared memory, and
// adds the result to running sums in registers, one for each output slice that it contributes to.
// Every sum starts at zero and takes its taps in ascending order, wherever it lies.
//
// RADIUS is the largest radius served along x and y, which sets the size of the tile's halo.
// Z_RADIUS is the largest along z, which sets the number of running sums.
//
//! variant RADIUS: 4, 8, 12, 16
//! variant Z_RADIUS: 4, 10, 16
#include "boundary.cuh"
#include "elements.cuh"

constexpr int TILE = 32;      //! java
constexpr int THREADS = 256;  //! java

// The value of a baked radius that says to take the ordinary argument instead.
constexpr int NOT_BAKED = -1;  //! java

constexpr int TAPS = 2 * RADIUS + 1;
constexpr int Z_TAPS = 2 * Z_RADIUS + 1;
constexpr int SPAN = TILE + 2 * RADIUS;  // a side of the tile with its halo

// As many as the registers allow, which is what hides the barriers.
constexpr int RESIDENT_BLOCKS = RADIUS + Z_RADIUS <= 8                      ? 3
                                : Z_RADIUS <= 10 && RADIUS + Z_RADIUS <= 22 ? 2
                                                                            : 1;

constexpr int LOADERS = 16;  // the threads load as a square with this side
constexpr int LOADS = (SPAN + LOADERS - 1) / LOADERS;

constexpr int X_RUN = 8;                      // a thread's outputs in the pass along x
constexpr int Y_RUN = TILE * TILE / THREADS;  // and in those along y and z

// Rows of an odd number of float4s keep the threads of neighbouring rows on different banks.
constexpr int padded(int floats) { return floats / 8 * 8 + 4; }
constexpr int RAW_PITCH = padded(LOADS * LOADERS);
constexpr int FILTERED_PITCH = padded(TILE);

static_assert(RADIUS % 4 == 0 && SPAN * (TILE / X_RUN) <= THREADS, "unsupported radius");

struct Weights {
  float x[TAPS], y[TAPS], z[Z_TAPS];
};

// Calls body(k) for k from 0 to 2 * radius, unrolled so that arrays indexed by k are registers.
template <int MOST, class Body>
__device__ __forceinline__ void for_each_tap(int radius, Body body) {
  body(0);
#pragma unroll
  for (int pair = 0; pair < MOST; pair++) {
    if (pair >= radius) break;
    body(2 * pair + 1);
    body(2 * pair + 2);
  }
}

// One thread's share of bringing a slice of the tile into shared memory. Its loads are never
// skipped, which saves a predicate for each: a constant boundary replaces the values afterwards.
struct Loader {
  int column, row;
  int2 span;  // of the tile with the halo that the radii need
  int xs[LOADS], ys[LOADS];
  unsigned outside_xy = 0;  // a bit for each of the values
  unsigned outside_now;

  // As they are stored. Converting a value at once would wait for it, while the slice before is
  // due.
  unsigned bits[LOADS][LOADS];

  __device__ Loader(const CuboidView& in, int2 corner, int3 radius, int rule) {
    int half_warp = threadIdx.x / LOADERS;
    column = threadIdx.x % LOADERS;
    span = make_int2(TILE + 2 * radius.x, TILE + 2 * radius.y);
    // The halves of a warp take rows four apart, which lie on opposite banks.
    row = (half_warp & 8) + (half_warp & 1) * 4 + (half_warp >> 1 & 3);
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      int x = source(corner.x, column + i * LOADERS, radius.x, in.width, rule);
      int y = source(corner.y, row + i * LOADERS, radius.y, in.height, rule);
      xs[i] = max(x, 0);
      ys[i] = max(y, 0);
      for (int j = 0; j < LOADS; j++) {
        if (x == OUTSIDE) outside_xy |= bit(j, i);
        if (y == OUTSIDE) outside_xy |= bit(i, j);
      }
    }
  }

  static __device__ unsigned bit(int j, int i) { return 1u << (j * LOADS + i); }

  static __device__ int source(int corner, int offset, int radius, int size, int rule) {
    return index_of(corner - radius + min(offset, TILE + 2 * radius - 1), size, rule);
  }

  template <class Body>
  __device__ __forceinline__ void for_each_value(Body body) const {
#pragma unroll
    for (int k = 0; k < LOADS * LOADS; k++) {
      int j = k / LOADS, i = k % LOADS;
      if (j * LOADERS < span.y && i * LOADERS < span.x) body(j, i);
    }
  }

  __device__ __forceinline__ void fetch(const CuboidView& in, int type, int z) {
    outside_now = z == OUTSIDE ? ~0u : outside_xy;
    Address slice = row_of(in, 0, max(z, 0));
    // No device has a pitch of more than 31 bits.
    auto address = [&](int j, int i) {
      return slice + (Address)(unsigned)ys[j] * (unsigned)in.pitch +
             (Address)(unsigned)xs[i] * (unsigned)in.element_bytes;
    };
    if (bytes_of(type) == 1) {
      for_each_value([&](int j, int i) { bits[j][i] = at<unsigned char>(address(j, i)); });
    } else if (bytes_of(type) == 2) {
      for_each_value([&](int j, int i) { bits[j][i] = at<unsigned short>(address(j, i)); });
    } else {
      for_each_value([&](int j, int i) { bits[j][i] = at<unsigned>(address(j, i)); });
    }
  }

  __device__ __forceinline__ void publish(float (*raw)[RAW_PITCH], int type, float outside) const {
    auto cell = [&](int j, int i) -> float& {
      return raw[row + j * LOADERS][column + i * LOADERS];
    };
    with_type<float>(type, [&](auto tag) {
      for_each_value([&](int j, int i) { cell(j, i) = widen<float>(from_bits(bits[j][i], tag)); });
    });
    if (outside_now == 0) return;
    for_each_value([&](int j, int i) {
      if (outside_now & bit(j, i)) cell(j, i) = outside;
    });
  }
};

__device__ __forceinline__ void filter_x(const float* from, float* to, const float (&weights)[TAPS],
                                         int radius) {
  __align__(16) float window[X_RUN + 2 * RADIUS];
  __align__(16) float sums[X_RUN] = {};
#pragma unroll
  for (int i = 0; i < X_RUN + 2 * RADIUS; i += 4) (float4&)window[i] = (const float4&)from[i];
  for_each_tap<RADIUS>(radius, [&](int k) {
#pragma unroll
    for (int i = 0; i < X_RUN; i++) sums[i] = fmaf(weights[k], window[i + k], sums[i]);
  });
#pragma unroll
  for (int i = 0; i < X_RUN; i += 4) (float4&)to[i] = (float4&)sums[i];
}

__device__ __forceinline__ void filter_y(const float* from, float (&sums)[Y_RUN],
                                         const float (&weights)[TAPS], int radius) {
  float window[Y_RUN + 2 * RADIUS];
#pragma unroll
  for (int i = 0; i < Y_RUN + 2 * RADIUS; i++) window[i] = from[i * FILTERED_PITCH];
  for_each_tap<RADIUS>(radius, [&](int k) {
#pragma unroll
    for (int i = 0; i < Y_RUN; i++) sums[i] = fmaf(weights[k], window[i + k], sums[i]);
  });
}

// pending[k] lacks k more slices, so pending[0] is finished. Each sum moves down as it takes its
// tap, which is why the weights along z come reversed. Those past the last tap stay zero.
__device__ __forceinline__ void filter_z(const float (&slice)[Y_RUN],
                                         float (&pending)[Z_TAPS + 1][Y_RUN],
                                         const float (&reversed)[Z_TAPS], int radius) {
  for_each_tap<Z_RADIUS>(radius, [&](int k) {
#pragma unroll
    for (int i = 0; i < Y_RUN; i++) pending[k][i] = fmaf(reversed[k], slice[i], pending[k + 1][i]);
  });
}

// blockIdx.x counts tiles, blockIdx.y runs of `slices` slices, and blockIdx.z channels.
extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    convolve_fused(Baked in_type, Baked out_type, Baked channels, Baked radius_x, Baked radius_y,
                   Baked radius_z, CuboidView in, CuboidView out, Weights weights, int3 radius,
                   int rule, float outside, int slices) {
  __shared__ __align__(16) float raw[LOADS * LOADERS][RAW_PITCH];
  __shared__ __align__(16) float filtered[SPAN][FILTERED_PITCH];

  if (radius_x != NOT_BAKED) radius = {radius_x, radius_y, radius_z};
  in.element_bytes = channels * bytes_of(in_type);
  in.data += blockIdx.z * bytes_of(in_type);
  out.data += blockIdx.z * bytes_of(out_type);

  unsigned tiles_across = (out.width + TILE - 1) / TILE;
  int2 corner = make_int2(blockIdx.x % tiles_across * TILE, blockIdx.x / tiles_across * TILE);
  int first = blockIdx.y * slices;
  int end = min(first + slices, out.depth);

  int x_row = threadIdx.x % SPAN;
  int x_column = threadIdx.x / SPAN * X_RUN;
  bool filters_x = x_column < TILE && x_row < TILE + 2 * radius.y;

  int column = threadIdx.x % TILE;
  int row = threadIdx.x / TILE * Y_RUN;
  int rows_to_write = corner.x + column < out.width ? out.height - corner.y - row : 0;
  Address target =
      row_of(out, corner.y + row, first) + (long long)(corner.x + column) * out.element_bytes;

  Loader loader(in, corner, radius, rule);
  float pending[Z_TAPS + 1][Y_RUN] = {};
  loader.fetch(in, in_type, index_of(first - radius.z, in.depth, rule));

  // Each round takes in the slice z + radius.z, which finishes the slice z.
#pragma unroll 1
  for (int z = first - 2 * radius.z; z < end; z++) {
    loader.publish(raw, in_type, outside);
    if (z + 1 < end) loader.fetch(in, in_type, index_of(z + 1 + radius.z, in.depth, rule));
    __syncthreads();
    if (filters_x) filter_x(&raw[x_row][x_column], &filtered[x_row][x_column], weights.x, radius.x);
    __syncthreads();

    float slice[Y_RUN] = {};
    filter_y(&filtered[row][column], slice, weights.y, radius.y);
    filter_z(slice, pending, weights.z, radius.z);
    if (z < first) continue;

    with_type<float>(out_type, [&](auto tag) {
      Address cell = target;
#pragma unroll
      for (int i = 0; i < Y_RUN; i++, cell += out.pitch) {
        if (i < rows_to_write) assign(at<decltype(tag)>(cell), pending[0][i]);
      }
    });
    target += out.slice_pitch;
  }
}
