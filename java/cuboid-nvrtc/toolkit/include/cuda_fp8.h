// NVIDIA's header of CUDA 13, which CUB includes. It expects two macros and two vector types that
// NVRTC 13 has built in, and 12.9 lacks. The types get other names, to leave theirs to the user.
#pragma once

struct __align__(16) cuboid_double4_16a { double x, y, z, w; };
struct __align__(32) cuboid_double4_32a { double x, y, z, w; };

#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
#define double4_16a cuboid_double4_16a
#define double4_32a cuboid_double4_32a
#include <cuda13/cuda_fp8.h>
#undef double4_16a
#undef double4_32a
