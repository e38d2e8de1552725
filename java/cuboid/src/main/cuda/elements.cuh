// Reading and writing values of every element type, for the built-in operations.
#pragma once
#include <cuboid.cuh>

typedef unsigned long long Address;

// A kernel's first parameters may have this type. Their values are written into the PTX before the
// driver compiles it, so that branches on them cost nothing, and code for other values is dropped.
// Each new set of values takes a compilation, so bake only what has few: types, flags, small radii.
typedef int Baked;
typedef int BakedFlag;  // a boolean in Java

constexpr int WARP = 32;  //! java

// The constants of dev.cuboid.ElementType, matched by name.
enum Type { UINT8, INT8, UINT16, INT16, UINT32, INT32, FLOAT16, FLOAT32, FLOAT64, INT64, UINT64 };  //! java

struct Half {
  unsigned short bits;
};

__device__ inline int bytes_of(int type) {
  if (type == UINT8 || type == INT8) return 1;
  if (type == UINT16 || type == INT16 || type == FLOAT16) return 2;
  return type == FLOAT64 || type == INT64 || type == UINT64 ? 8 : 4;
}

// Every channel counts, for work that treats them all alike.
__device__ inline int values_per_row(const CuboidView& view, int type) {
  return view.width * (view.element_bytes / bytes_of(type));
}

__device__ inline Address row_of(const CuboidView& view, int y, int z) {
  return view.data + (unsigned)y * view.pitch + (unsigned)z * view.slice_pitch;
}

template <class T>
__device__ inline T& at(Address address) {
  return *static_cast<T*>(__cvta_global_to_generic(address));
}

// Real, here and in the kernels, is the type that arithmetic is done in: float or double.
template <class Real, class T>
__device__ inline Real widen(T value) {
  return value;
}

template <class Real>
__device__ inline Real widen(Half value) {
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
  return wide;
}

// The value of a type of up to four bytes, from the low bits of a word.
template <class T>
__device__ inline T from_bits(unsigned bits, T) {
  return (T)bits;
}
__device__ inline Half from_bits(unsigned bits, Half) { return {(unsigned short)bits}; }
__device__ inline float from_bits(unsigned bits, float) { return __uint_as_float(bits); }

// These round a tie to even, saturate, and turn NaN into 0.
__device__ inline int to_int(float value) { return __float2int_rn(value); }
__device__ inline int to_int(double value) { return value == value ? __double2int_rn(value) : 0; }

template <class T, class Real>
__device__ inline void assign(T& target, Real value) {
  static_assert(sizeof(T) <= 2, "wider types have overloads of their own");
  constexpr int count = 1 << 8 * sizeof(T);
  constexpr int least = T(-1) < T(1) ? -count / 2 : 0;
  target = min(max(to_int(value), least), least + count - 1);
}

__device__ inline void assign(int& target, double value) { target = to_int(value); }

__device__ inline void assign(unsigned& target, double value) {
  target = value == value ? __double2uint_rn(value) : 0;
}

__device__ inline void assign(long long& target, double value) {
  target = value == value ? __double2ll_rn(value) : 0;
}
__device__ inline void assign(unsigned long long& target, double value) {
  target = value == value ? __double2ull_rn(value) : 0;
}
__device__ inline void assign(Half& target, float value) {
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(target.bits) : "f"(value));
}

__device__ inline void assign(Half& target, double value) {
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(target.bits) : "d"(value));
}

__device__ inline void assign(float& target, float value) { target = value; }
__device__ inline void assign(float& target, double value) { target = value; }
__device__ inline void assign(double& target, double value) { target = value; }

// Calls body with a value of the C++ type for `type`. A float cannot hold the wider integers or a
// double, so those never meet float arithmetic. A type that is not known here stops the kernel.
template <class Real, class Body>
__device__ __forceinline__ void with_type(int type, Body body) {
  if (type == FLOAT32) return body(float());
  if (type == UINT8) return body((unsigned char)0);
  if (type == INT8) return body((signed char)0);
  if (type == UINT16) return body((unsigned short)0);
  if (type == INT16) return body(short());
  if (type == FLOAT16) return body(Half());
  if constexpr (sizeof(Real) == sizeof(double)) {
    if (type == UINT32) return body(unsigned());
    if (type == INT32) return body(int());
    if (type == FLOAT64) return body(double());
    if (type == INT64) return body(0ll);
    if (type == UINT64) return body(0ull);
  }
  __trap();
}

template <class Real>
__device__ __forceinline__ Real load(Address address, int type) {
  Real value;
  with_type<Real>(type, [&](auto tag) { value = widen<Real>(at<decltype(tag)>(address)); });
  return value;
}

template <class Real>
__device__ __forceinline__ void store(Address address, int type, Real value) {
  with_type<Real>(type, [&](auto tag) { assign(at<decltype(tag)>(address), value); });
}

// Like store, for a value of any type. A double would round a 64-bit integer, so those take another
// way into a 64-bit integer type.
template <class T>
__device__ __forceinline__ void store_exactly(Address address, int type, T value) {
  store(address, type, widen<double>(value));
}
__device__ __forceinline__ void store_exactly(Address address, int type, long long value) {
  if (type != INT64 && type != UINT64) return store(address, type, (double)value);
  at<long long>(address) = type == UINT64 ? max(value, 0ll) : value;
}
__device__ __forceinline__ void store_exactly(Address address, int type, unsigned long long value) {
  if (type != INT64 && type != UINT64) return store(address, type, (double)value);
  at<unsigned long long>(address) = type == INT64 ? min(value, ~0ull >> 1) : value;
}

// Copies one value, and rounds it only if the target's type cannot hold it.
__device__ __forceinline__ void move_value(Address from, int from_type, Address to, int to_type) {
  if (from_type == INT64) return store_exactly(to, to_type, at<long long>(from));
  if (from_type == UINT64) return store_exactly(to, to_type, at<unsigned long long>(from));
  store(to, to_type, load<double>(from, from_type));
}

// Calls body(y, z) for this thread's rows. A launch has at most 65,535 blocks along y and z.
template <class Body>
__device__ __forceinline__ void for_each_row(int height, int depth, Body body) {
#pragma unroll 1
  for (int z = blockIdx.z * blockDim.z + threadIdx.z; z < depth; z += gridDim.z * blockDim.z) {
#pragma unroll 1
    for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y) {
      body(y, z);
    }
  }
}
