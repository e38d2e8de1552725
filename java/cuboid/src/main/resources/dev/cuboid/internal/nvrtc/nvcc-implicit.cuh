// What nvcc lets device code use with no include, beyond nvcc-prelude.cuh. The functions are those
// that NVRTC has built in. The <cmath> of libcu++ cannot serve: under NVRTC 12 it lacks most of
// them, and it takes a second to read.
#pragma once
#include <nvcc-prelude.cuh>
#include <whole-limits.h>

// NVRTC refuses a function for the host even if nothing calls it, so each becomes a device function.
#undef __host__
#define __host__

typedef unsigned long ulong;
typedef float float_t;
typedef double double_t;
typedef unsigned long long CUdeviceptr;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;

#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT1_2 0.70710678118654752440
#define HUGE_VALF __INFINITY__
#define HUGE_VAL ((double) __INFINITY__)
#define MAXFLOAT 3.40282346638528859812e+38F
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#ifndef offsetof
#define offsetof(type, member) ((size_t) __INTADDR__(&((type*) 0)->member))
#endif

// In C++, sqrt(2) and pow(1.5f, 2.5) compute in double. NVRTC has overloads only for all float and
// all double, between which such a call is ambiguous. A template takes what those do not match
// exactly.
namespace cuboid_math {
template <class> struct Number;
#define CUBOID_NUMBER(type) template <> struct Number<type> { using Double = double; };
CUBOID_NUMBER(bool) CUBOID_NUMBER(char) CUBOID_NUMBER(signed char) CUBOID_NUMBER(unsigned char)
CUBOID_NUMBER(short) CUBOID_NUMBER(unsigned short) CUBOID_NUMBER(int) CUBOID_NUMBER(unsigned)
CUBOID_NUMBER(long) CUBOID_NUMBER(unsigned long) CUBOID_NUMBER(long long)
CUBOID_NUMBER(unsigned long long) CUBOID_NUMBER(float) CUBOID_NUMBER(double)
#undef CUBOID_NUMBER
}  // namespace cuboid_math

#define CUBOID_PROMOTING(Result, name)                                                  \
  template <class... Types, class = void (*)(typename cuboid_math::Number<Types>::Double...)> \
  __device__ Result name(Types... values) { return name(double(values)...); }           \
  namespace std { using ::name; }
#define CUBOID_MATH(Result, name) CUBOID_PROMOTING(Result, name) namespace std { using ::name##f; }
#define CUBOID_REAL(name) CUBOID_MATH(double, name)
CUBOID_REAL(acos) CUBOID_REAL(acosh) CUBOID_REAL(asin) CUBOID_REAL(asinh) CUBOID_REAL(atan)
CUBOID_REAL(atan2) CUBOID_REAL(atanh) CUBOID_REAL(cbrt) CUBOID_REAL(ceil) CUBOID_REAL(copysign)
CUBOID_REAL(cos) CUBOID_REAL(cosh) CUBOID_REAL(erf) CUBOID_REAL(erfc) CUBOID_REAL(exp)
CUBOID_REAL(exp2) CUBOID_REAL(expm1) CUBOID_REAL(fabs) CUBOID_REAL(fdim) CUBOID_REAL(floor)
CUBOID_REAL(fma) CUBOID_REAL(fmax) CUBOID_REAL(fmin) CUBOID_REAL(fmod) CUBOID_REAL(hypot)
CUBOID_REAL(lgamma) CUBOID_REAL(log) CUBOID_REAL(log10) CUBOID_REAL(log1p) CUBOID_REAL(log2)
CUBOID_REAL(logb) CUBOID_REAL(nearbyint) CUBOID_REAL(nextafter) CUBOID_REAL(pow)
CUBOID_REAL(remainder) CUBOID_REAL(rint) CUBOID_REAL(round) CUBOID_REAL(sin) CUBOID_REAL(sinh)
CUBOID_REAL(sqrt) CUBOID_REAL(tan) CUBOID_REAL(tanh) CUBOID_REAL(tgamma) CUBOID_REAL(trunc)
CUBOID_MATH(int, ilogb) CUBOID_MATH(long, lrint) CUBOID_MATH(long, lround)
CUBOID_MATH(long long, llrint) CUBOID_MATH(long long, llround)
CUBOID_PROMOTING(bool, isfinite) CUBOID_PROMOTING(bool, isinf) CUBOID_PROMOTING(bool, isnan)
CUBOID_PROMOTING(bool, signbit)

// Only the first argument of these is promoted.
#define CUBOID_SCALING(name, Second)                                      \
  template <class T, class = typename cuboid_math::Number<T>::Double>     \
  __device__ double name(T x, Second y) { return name(double(x), y); }    \
  namespace std { using ::name; using ::name##f; }
CUBOID_SCALING(frexp, int*) CUBOID_SCALING(ldexp, int) CUBOID_SCALING(scalbln, long)
CUBOID_SCALING(scalbn, int)
#undef CUBOID_SCALING
#undef CUBOID_REAL
#undef CUBOID_MATH
#undef CUBOID_PROMOTING

template <class T, class = typename cuboid_math::Number<T>::Double>
__device__ int fpclassify(T x) {
  // The least normal float or double. Every whole number but zero lies above both.
  double least = sizeof(T) == sizeof(float) ? 1.17549435082228750797e-38F : 2.22507385850720138309e-308;
  if (!isfinite(x)) return isnan(x) ? FP_NAN : FP_INFINITE;
  return x == 0 ? FP_ZERO : fabs(double(x)) < least ? FP_SUBNORMAL : FP_NORMAL;
}
template <class T, class = typename cuboid_math::Number<T>::Double>
__device__ bool isnormal(T x) { return fpclassify(x) == FP_NORMAL; }

namespace std {
using ::fpclassify; using ::isnormal; using ::float_t; using ::double_t;
using ::modf; using ::modff; using ::nan; using ::nanf; using ::remquo; using ::remquof;
using ::abs; using ::labs; using ::llabs;
using ::free; using ::malloc; using ::memcpy; using ::memset; using ::printf;
using ::clock; using ::clock_t; using ::ptrdiff_t; using ::size_t;
typedef decltype(nullptr) nullptr_t;
}  // namespace std
