// All of <cstdint>. Where libcu++ is present the types must be its own, since it defines int64_t as
// long long, and a source may include it next.
#pragma once
#if __has_include(<cuda/std/cstdint>)
#include <cuda/std/cstdint>
#else
#include <basic-stdint.h>
#define CUBOID_WIDTH(bits)                                     \
  typedef int##bits##_t int_least##bits##_t, int_fast##bits##_t; \
  typedef uint##bits##_t uint_least##bits##_t, uint_fast##bits##_t;
CUBOID_WIDTH(8) CUBOID_WIDTH(16) CUBOID_WIDTH(32) CUBOID_WIDTH(64)
#undef CUBOID_WIDTH
typedef int64_t intmax_t;
typedef uint64_t uintmax_t;

#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#endif

// The libcu++ of CUDA 12 lacks these too.
#ifndef SIZE_MAX
#define SIZE_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#endif

namespace std {
#define CUBOID_WIDTH(bits)                                   \
  using ::int##bits##_t; using ::uint##bits##_t;             \
  using ::int_least##bits##_t; using ::uint_least##bits##_t; \
  using ::int_fast##bits##_t; using ::uint_fast##bits##_t;
CUBOID_WIDTH(8) CUBOID_WIDTH(16) CUBOID_WIDTH(32) CUBOID_WIDTH(64)
#undef CUBOID_WIDTH
using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;
}  // namespace std
