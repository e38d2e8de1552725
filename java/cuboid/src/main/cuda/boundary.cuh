// The device's side of dev.cuboid.Boundary.
#pragma once

enum Rule { NEAREST, REFLECT, MIRROR, WRAP, CONSTANT };  //! java

// The index of a position that holds the boundary's constant.
constexpr int OUTSIDE = -1;

__device__ inline int index_of(int position, int size, int rule) {
  if ((unsigned)position < (unsigned)size) return position;
  if (rule == CONSTANT) return OUTSIDE;
  if (rule == NEAREST || size == 1) return position < 0 ? 0 : size - 1;

  unsigned period = rule == WRAP ? size : rule == REFLECT ? 2u * size : 2u * size - 2;
  unsigned phase = (unsigned)(position < 0 ? ~position : position) % period;
  if (position < 0) phase = period - 1 - phase;
  return phase < size ? phase : period - phase - (rule == REFLECT);
}
