// NVIDIA's header of CUDA 13, which NVRTC 12.9 compiles as it is.
#pragma once
#include <cuda13/cuComplex.h>
