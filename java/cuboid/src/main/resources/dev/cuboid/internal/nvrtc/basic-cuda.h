// Stands in for the driver's header, where NVIDIA's own is absent.
#pragma once
#include <stdint.h>
#ifndef CUDA_VERSION
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#endif
