// What a kernel sees of Cuboid's objects. Every position counts elements, in the order x, y, z.
//
//   extern "C" __global__ void scale(cuboid::View3D<float> volume, float factor) {
//     int3 p = cuboid::index3D();
//     if (volume.contains(p)) volume(p) *= factor;
//   }
//
// Nothing here checks bounds: ask contains() first.

#ifndef CUBOID_CUH
#define CUBOID_CUH

#include "cuboid_view.h"

namespace cuboid {

// The calling thread's position in the whole launch. It can lie beyond the launch's extent,
// because blocks are whole.
__device__ inline int index1D() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline int2 index2D() {
  return make_int2(index1D(), blockIdx.y * blockDim.y + threadIdx.y);
}

__device__ inline int3 index3D() {
  return make_int3(index1D(), index2D().y, blockIdx.z * blockDim.z + threadIdx.z);
}

namespace detail {

// The size of a view, texture or surface, over the struct that the launch fills in.
template <class Layout>
struct Sized {
  Layout raw;

  __device__ int width() const { return raw.width; }
  __device__ int height() const { return raw.height; }
  __device__ int depth() const { return raw.depth; }

  __device__ bool contains(int x, int y = 0, int z = 0) const {
    return unsigned(x) < unsigned(raw.width) && unsigned(y) < unsigned(raw.height) &&
           unsigned(z) < unsigned(raw.depth);
  }
  __device__ bool contains(int2 p) const { return contains(p.x, p.y); }
  __device__ bool contains(int3 p) const { return contains(p.x, p.y, p.z); }
};

// The hardware puts an element's centre at +0.5, in coordinates that may be normalized.
__device__ inline float centre(float position, float scale) { return (position + 0.5f) * scale; }

}  // namespace detail

// A Volume3D in linear memory, or a region of one. Element is float, const float, uchar4...
template <class Element>
struct View3D : detail::Sized<CuboidView> {
  __device__ Element* row(int y, int z) const {
    char* first = reinterpret_cast<char*>(raw.data);
    return reinterpret_cast<Element*>(first + y * raw.pitch + z * raw.slice_pitch);
  }
  __device__ Element& operator()(int x, int y, int z) const { return row(y, z)[x]; }
  __device__ Element& operator()(int3 p) const { return row(p.y, p.z)[p.x]; }
};

// An Array2D in linear memory, a region of one, or a slice of a volume.
template <class Element>
struct View2D : detail::Sized<CuboidView> {
  __device__ Element* row(int y) const {
    return reinterpret_cast<Element*>(reinterpret_cast<char*>(raw.data) + y * raw.pitch);
  }
  __device__ Element& operator()(int x, int y) const { return row(y)[x]; }
  __device__ Element& operator()(int2 p) const { return row(p.y)[p.x]; }
};

// Textures take element coordinates, normalized or not: (2, 3) is the element at x = 2, y = 3, and
// with a linear filter (2.5, 3) is halfway to the next. Value is what a fetch returns.
template <class Value>
struct Texture2D : detail::Sized<CuboidImage> {
  __device__ Value operator()(float x, float y) const {
    return tex2D<Value>(raw.handle, detail::centre(x, raw.scale_x), detail::centre(y, raw.scale_y));
  }
  __device__ Value operator()(int2 p) const { return (*this)(p.x, p.y); }
};

template <class Value>
struct Texture3D : detail::Sized<CuboidImage> {
  __device__ Value operator()(float x, float y, float z) const {
    return tex3D<Value>(raw.handle, detail::centre(x, raw.scale_x), detail::centre(y, raw.scale_y),
                        detail::centre(z, raw.scale_z));
  }
  __device__ Value operator()(int3 p) const { return (*this)(p.x, p.y, p.z); }
};

template <class Value>
struct TextureLayered : detail::Sized<CuboidImage> {
  __device__ Value operator()(float x, float y, int layer) const {
    return tex2DLayered<Value>(raw.handle, detail::centre(x, raw.scale_x),
                               detail::centre(y, raw.scale_y), layer);
  }
  __device__ Value operator()(int3 p) const { return (*this)(p.x, p.y, p.z); }
};

// Surfaces read and write CUDA arrays. Unlike CUDA's own functions, these count x in elements.
template <class Element>
struct Surface2D : detail::Sized<CuboidImage> {
  __device__ Element read(int x, int y) const {
    return surf2Dread<Element>(raw.handle, x * int(sizeof(Element)), y);
  }
  __device__ void write(int x, int y, Element value) const {
    surf2Dwrite(value, raw.handle, x * int(sizeof(Element)), y);
  }
  __device__ Element read(int2 p) const { return read(p.x, p.y); }
  __device__ void write(int2 p, Element value) const { write(p.x, p.y, value); }
};

template <class Element>
struct Surface3D : detail::Sized<CuboidImage> {
  __device__ Element read(int x, int y, int z) const {
    return surf3Dread<Element>(raw.handle, x * int(sizeof(Element)), y, z);
  }
  __device__ void write(int x, int y, int z, Element value) const {
    surf3Dwrite(value, raw.handle, x * int(sizeof(Element)), y, z);
  }
  __device__ Element read(int3 p) const { return read(p.x, p.y, p.z); }
  __device__ void write(int3 p, Element value) const { write(p.x, p.y, p.z, value); }
};

template <class Element>
struct SurfaceLayered : detail::Sized<CuboidImage> {
  __device__ Element read(int x, int y, int layer) const {
    return surf2DLayeredread<Element>(raw.handle, x * int(sizeof(Element)), y, layer);
  }
  __device__ void write(int x, int y, int layer, Element value) const {
    surf2DLayeredwrite(value, raw.handle, x * int(sizeof(Element)), y, layer);
  }
  __device__ Element read(int3 p) const { return read(p.x, p.y, p.z); }
  __device__ void write(int3 p, Element value) const { write(p.x, p.y, p.z, value); }
};

}  // namespace cuboid

#endif
