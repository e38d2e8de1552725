// All of <cstdint>, with the types that nvcc has: on Linux, int64_t is long.
#pragma once

// Under NVRTC, libcu++ defines int64_t as long long. If it has done so already, as its macro shows,
// we must agree.
#if defined(INT_FAST64_MAX) || !defined(__LP64__)
#define CUBOID_INT64_IS_LONG_LONG 1
#endif

// Otherwise it is read now, with those types renamed, so that its include guard keeps it from defining
// them later. The rest of libcu++ then uses our types, as it uses the host's under nvcc.
#if __has_include(<cuda/std/cstdint>)
#define int64_t cuboid_unused_int64
#define int_least64_t cuboid_unused_int_least64
#define int_fast64_t cuboid_unused_int_fast64
#define intptr_t cuboid_unused_intptr
#define intmax_t cuboid_unused_intmax
#define uint64_t cuboid_unused_uint64
#define uint_least64_t cuboid_unused_uint_least64
#define uint_fast64_t cuboid_unused_uint_fast64
#define uintptr_t cuboid_unused_uintptr
#define uintmax_t cuboid_unused_uintmax
#include <cuda/std/cstdint>
#undef int64_t
#undef int_least64_t
#undef int_fast64_t
#undef intptr_t
#undef intmax_t
#undef uint64_t
#undef uint_least64_t
#undef uint_fast64_t
#undef uintptr_t
#undef uintmax_t
#endif

#define CUBOID_WIDTH(bits, type)                                             \
  typedef signed type int##bits##_t, int_least##bits##_t, int_fast##bits##_t; \
  typedef unsigned type uint##bits##_t, uint_least##bits##_t, uint_fast##bits##_t;
#if !__has_include(<cuda/std/cstdint>)
CUBOID_WIDTH(8, char) CUBOID_WIDTH(16, short) CUBOID_WIDTH(32, int)
#endif
#ifdef CUBOID_INT64_IS_LONG_LONG
CUBOID_WIDTH(64, long long)
#else
CUBOID_WIDTH(64, long)
#endif
#undef CUBOID_WIDTH
typedef int64_t intptr_t, intmax_t;
typedef uint64_t uintptr_t, uintmax_t;

#define CUBOID_WIDTH(bits)                                   \
  using ::int##bits##_t; using ::uint##bits##_t;             \
  using ::int_least##bits##_t; using ::uint_least##bits##_t; \
  using ::int_fast##bits##_t; using ::uint_fast##bits##_t;
#define CUBOID_TYPES                                                 \
  CUBOID_WIDTH(8) CUBOID_WIDTH(16) CUBOID_WIDTH(32) CUBOID_WIDTH(64) \
  using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;
namespace std { CUBOID_TYPES }
#if __has_include(<cuda/std/cstdint>)
#include <libcudacxx-namespace.h>
CUBOID_IN_LIBCUDACXX(CUBOID_TYPES)
#endif
#undef CUBOID_TYPES
#undef CUBOID_WIDTH

#include <stdint-macros.h>
