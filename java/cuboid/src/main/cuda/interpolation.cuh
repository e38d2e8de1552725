// Linear interpolation between the eight elements around a position.
#pragma once
#include "boundary.cuh"
#include "elements.cuh"

// A position along one axis.
template <class Real>
struct Between {
  int below;
  Real fraction;

  // A position on an element has no second neighbour.
  __device__ int above() const { return below + (fraction != 0); }

  __device__ Real mix(Real low, Real high) const {
    return fraction == 0 ? low : fma(fraction, high - low, low);
  }
};

// The indices of a position's two neighbours, after the boundary rule.
struct Neighbours {
  int index[2];

  template <class Real>
  __device__ Neighbours(Between<Real> position, int size, int rule)
      : index{index_of(position.below, size, rule), index_of(position.above(), size, rule)} {}
};

// Mixes the four rows around (y, z), given row(j, k) for the j-th neighbour in y and k-th in z.
template <class Real, class Row>
__device__ __forceinline__ Real mix_rows(Between<Real> y, Between<Real> z, Row row) {
  return z.mix(y.mix(row(0, 0), row(1, 0)), y.mix(row(0, 1), row(1, 1)));
}

// Interpolates anywhere, inside or not, between values of type T.
template <class T, class Real>
__device__ __forceinline__ Real interpolate(const CuboidView& in, Between<Real> x, Between<Real> y,
                                            Between<Real> z, Neighbours xs, Neighbours ys,
                                            Neighbours zs, Real outside) {
  return mix_rows(y, z, [&](int j, int k) {
    Address row = row_of(in, ys.index[j], zs.index[k]);
    auto value = [&](int i) {
      bool inside = (xs.index[i] | ys.index[j] | zs.index[k]) >= 0;
      return inside ? widen<Real>(at<T>(row + (long long)xs.index[i] * in.element_bytes)) : outside;
    };
    return x.mix(value(0), value(1));
  });
}
