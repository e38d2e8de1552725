// All of <cfloat> for float and double.
#pragma once
#if __has_include(<cuda/std/cfloat>)
#include <cuda/std/cfloat>
#endif

// The libcu++ of CUDA 12 and 13.0 defines none of these.
#ifndef FLT_MANT_DIG
#include <basic-float.h>
#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_TRUE_MIN 1.40129846432481707092e-45F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_DECIMAL_DIG 17
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_TRUE_MIN 4.94065645841246544177e-324
#endif
