// Positions for resampling in float arithmetic: fixed-point numbers with 32 bits of fraction.
// Floats would be too coarse for a large volume, and doubles are slow on most GPUs.
//
// To get the nearest element, the caller adds a half to the positions, and they lose their
// fraction.

#pragma once

#include "interpolation.cuh"

typedef long long Fixed;

constexpr int FRACTION_BITS = 32;  //! java
constexpr Fixed ONE = 1ll << FRACTION_BITS;

// Leads from a position in the output to one in the input. Each row ends with its offset.
struct Matrix {
  Fixed rows[3][4];

  __device__ Fixed along(int axis, unsigned x, unsigned y, unsigned z) const {
    return rows[axis][0] * x + rows[axis][1] * y + rows[axis][2] * z + rows[axis][3];
  }
};

__device__ inline Between<float> split(Fixed position, bool is_linear) {
  return {(int)(position >> FRACTION_BITS), is_linear ? (unsigned)position * (1.0f / ONE) : 0};
}
