// What nvcc gives every kernel through the host's headers, and NVRTC does not.
#pragma once
#include <basic-limits.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#define M_PI_2 1.57079632679489661923
#define M_E 2.7182818284590452354
#define M_SQRT2 1.41421356237309504880

// These two keywords of the compiler are constant expressions in every version of NVRTC.
#ifndef INFINITY
#define INFINITY __INFINITY__
#endif
#ifndef NAN
#define NAN __NAN__
#endif
