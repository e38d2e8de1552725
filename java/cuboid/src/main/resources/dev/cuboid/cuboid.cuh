// What a kernel sees of Cuboid's objects. Every position counts elements, in the order x, y, z.
//
//   extern "C" __global__ void scale(cuboid::View3D<float> volume, float factor) {
//     int3 p = cuboid::index3D();
//     if (volume.contains(p)) volume(p) *= factor;
//   }
//
// Ask contains() before an access. Views and surfaces check their bounds only if CUBOID_CHECK_BOUNDS
// is defined, as KernelSource.withBoundsChecks() does.
//
// A source's macros apply to this text too. So each new name that is not for users ends in an
// underscore, and -DType=float or #define size 16 cannot change it.

#ifndef CUBOID_CUH
#define CUBOID_CUH

#include "cuboid_view.h"

#ifdef CUBOID_CHECK_BOUNDS
#ifndef __CUDACC_RTC__
#include <assert.h>
#include <stdio.h>
#endif

// The first access that was out of bounds. BoundsReport.java mirrors this.
struct CuboidBoundsReport {
  int is_watched_;  // whether Java will read this when the kernel has ended
  int axes_;        // 2 or 3, or 0 while no check has failed
  int position_[3], size_[3], block_[3], thread_[3], line_;
  char file_[128];
};
extern "C" {
__device__ CuboidBoundsReport cuboid_bounds_report;
}

// A default argument is worked out where the call is, so it tells which line made an access. Older
// compilers lack these built-in functions.
#ifdef __has_builtin
#if __has_builtin(__builtin_LINE)
#define CUBOID_HERE __builtin_FUNCTION(), __builtin_FILE(), __builtin_LINE()
#endif
#endif
#ifndef CUBOID_HERE
#define CUBOID_HERE "a kernel", "", 0
#endif
#define CUBOID_CALLER , detail::Caller_ caller_ = detail::Caller_{CUBOID_HERE}
#define CUBOID_SAME_CALLER , caller_
#define CUBOID_CHECK(...) this->check_(caller_, __VA_ARGS__)
#else
#define CUBOID_CALLER
#define CUBOID_SAME_CALLER
#define CUBOID_CHECK(...)
#endif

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

#ifdef CUBOID_CHECK_BOUNDS
struct Caller_ {
  const char* function_;
  const char* file_;
  int line_;
};

// A fault would cost the process its GPU, so that is the last resort, for when nobody is watching.
// Otherwise the kernel runs to its end, and its launch throws what is noted here.
__device__ __noinline__ inline void out_of_bounds_(int axes_, int3 at_, int3 size_,
                                                   Caller_ caller_) {
  CuboidBoundsReport& report_ = cuboid_bounds_report;
  if (!report_.is_watched_) {
    printf(caller_.line_ ? "%s: position (%d, %d, %d) is outside the size %d x %d x %d, at %s:%d\n"
                         : "%s: position (%d, %d, %d) is outside the size %d x %d x %d\n",
           caller_.function_, at_.x, at_.y, at_.z, size_.x, size_.y, size_.z, caller_.file_,
           caller_.line_);
    assert(!"an access is out of bounds: the standard output says which");
    __trap();
  }
  if (atomicCAS(&report_.axes_, 0, axes_) != 0) return;
  auto put_ = [](int* to_, int x, int y, int z) { to_[0] = x, to_[1] = y, to_[2] = z; };
  put_(report_.position_, at_.x, at_.y, at_.z);
  put_(report_.size_, size_.x, size_.y, size_.z);
  put_(report_.block_, blockIdx.x, blockIdx.y, blockIdx.z);
  put_(report_.thread_, threadIdx.x, threadIdx.y, threadIdx.z);
  report_.line_ = caller_.line_;
  // Of a long path, the end says most.
  int length_ = 0;
  while (caller_.file_[length_]) length_++;
  int most_ = sizeof report_.file_ - 1;
  int skipped_ = length_ > most_ ? length_ - most_ : 0;
  for (int i_ = skipped_; i_ <= length_; i_++) report_.file_[i_ - skipped_] = caller_.file_[i_];
}
#endif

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

#ifdef CUBOID_CHECK_BOUNDS
  // Moves a position that is outside to the first element. A row has no x, and an image no z.
  __device__ void check_(Caller_ caller_, int* x, int* y, int* z = nullptr) const {
    int3 at_ = make_int3(x ? *x : 0, *y, z ? *z : 0);
    if (contains(at_)) return;
    out_of_bounds_(z ? 3 : 2, at_, make_int3(width(), height(), depth()), caller_);
    if (x) *x = 0;
    *y = 0;
    if (z) *z = 0;
  }
#endif
};

// The hardware puts an element's centre at +0.5, in coordinates that may be normalized.
__device__ inline float centre(float position, float scale) { return (position + 0.5f) * scale; }

}  // namespace detail

// A Volume3D in linear memory, or a region of one. Element is float, const float, uchar4...
template <class Element>
struct View3D : detail::Sized<CuboidView> {
  __device__ Element* row(int y, int z CUBOID_CALLER) const {
    CUBOID_CHECK(nullptr, &y, &z);
    char* first = reinterpret_cast<char*>(raw.data);
    return reinterpret_cast<Element*>(first + y * raw.pitch + z * raw.slice_pitch);
  }
  __device__ Element& operator()(int x, int y, int z CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y, &z);
    return row(y, z)[x];
  }
  __device__ Element& operator()(int3 p CUBOID_CALLER) const {
    return (*this)(p.x, p.y, p.z CUBOID_SAME_CALLER);
  }
};

// An Array2D in linear memory, a region of one, or a slice of a volume.
template <class Element>
struct View2D : detail::Sized<CuboidView> {
  __device__ Element* row(int y CUBOID_CALLER) const {
    CUBOID_CHECK(nullptr, &y);
    return reinterpret_cast<Element*>(reinterpret_cast<char*>(raw.data) + y * raw.pitch);
  }
  __device__ Element& operator()(int x, int y CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y);
    return row(y)[x];
  }
  __device__ Element& operator()(int2 p CUBOID_CALLER) const {
    return (*this)(p.x, p.y CUBOID_SAME_CALLER);
  }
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
  __device__ Element read(int x, int y CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y);
    return surf2Dread<Element>(raw.handle, x * int(sizeof(Element)), y);
  }
  __device__ void write(int x, int y, Element value CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y);
    surf2Dwrite(value, raw.handle, x * int(sizeof(Element)), y);
  }
  __device__ Element read(int2 p CUBOID_CALLER) const {
    return read(p.x, p.y CUBOID_SAME_CALLER);
  }
  __device__ void write(int2 p, Element value CUBOID_CALLER) const {
    write(p.x, p.y, value CUBOID_SAME_CALLER);
  }
};

template <class Element>
struct Surface3D : detail::Sized<CuboidImage> {
  __device__ Element read(int x, int y, int z CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y, &z);
    return surf3Dread<Element>(raw.handle, x * int(sizeof(Element)), y, z);
  }
  __device__ void write(int x, int y, int z, Element value CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y, &z);
    surf3Dwrite(value, raw.handle, x * int(sizeof(Element)), y, z);
  }
  __device__ Element read(int3 p CUBOID_CALLER) const {
    return read(p.x, p.y, p.z CUBOID_SAME_CALLER);
  }
  __device__ void write(int3 p, Element value CUBOID_CALLER) const {
    write(p.x, p.y, p.z, value CUBOID_SAME_CALLER);
  }
};

template <class Element>
struct SurfaceLayered : detail::Sized<CuboidImage> {
  __device__ Element read(int x, int y, int layer CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y, &layer);
    return surf2DLayeredread<Element>(raw.handle, x * int(sizeof(Element)), y, layer);
  }
  __device__ void write(int x, int y, int layer, Element value CUBOID_CALLER) const {
    CUBOID_CHECK(&x, &y, &layer);
    surf2DLayeredwrite(value, raw.handle, x * int(sizeof(Element)), y, layer);
  }
  __device__ Element read(int3 p CUBOID_CALLER) const {
    return read(p.x, p.y, p.z CUBOID_SAME_CALLER);
  }
  __device__ void write(int3 p, Element value CUBOID_CALLER) const {
    write(p.x, p.y, p.z, value CUBOID_SAME_CALLER);
  }
};

}  // namespace cuboid

#if __cplusplus >= 201103L
namespace cuboid {
namespace detail {

// Has a Type_ only for numbers that are whole, since p * 0.5f must not become p * 0.
template <class Number_, bool IsClass_ = __is_class(Number_), class = void>
struct IfWhole_ {};
template <class Number_>
struct IfWhole_<Number_, false, decltype(void(Number_() % 1))> {
  typedef int Type_;
};

// An int2 or an int3, or a whole number that stands for each component of one.
struct Operand2_ {
  int x, y;
  __device__ Operand2_(int2 all_) : x(all_.x), y(all_.y) {}
  template <class Number_, typename IfWhole_<Number_>::Type_ = 0>
  __device__ Operand2_(Number_ each_) : x(int(each_)), y(int(each_)) {}
};

struct Operand3_ {
  int x, y, z;
  __device__ Operand3_(int3 all_) : x(all_.x), y(all_.y), z(all_.z) {}
  template <class Number_, typename IfWhole_<Number_>::Type_ = 0>
  __device__ Operand3_(Number_ each_) : x(int(each_)), y(int(each_)), z(int(each_)) {}
};

}  // namespace detail
}  // namespace cuboid

// Arithmetic on int2 and int3, component by component. These operators are templates, and reach
// their operands through a conversion. That makes them the worst possible match, so a source's own,
// such as those of helper_math.h, are not redefined or ambiguous, and are the ones that get called.
// They call no function, since older compilers would then drop the debugging information of -G.
#define CUBOID_OPERATOR(op, axes, ...)                                                   \
  template <class = void>                                                                \
  __device__ inline int##axes operator op(cuboid::detail::Operand##axes##_ left_,        \
                                          cuboid::detail::Operand##axes##_ right_) {     \
    return int##axes{__VA_ARGS__};                                                       \
  }                                                                                      \
  template <class = void>                                                                \
  __device__ inline int##axes& operator op##=(int##axes& left_,                          \
                                              cuboid::detail::Operand##axes##_ right_) { \
    return left_ = int##axes{__VA_ARGS__};                                               \
  }
#define CUBOID_OPERATORS(op)                                       \
  CUBOID_OPERATOR(op, 2, left_.x op right_.x, left_.y op right_.y) \
  CUBOID_OPERATOR(op, 3, left_.x op right_.x, left_.y op right_.y, left_.z op right_.z)
CUBOID_OPERATORS(+)
CUBOID_OPERATORS(-)
CUBOID_OPERATORS(*)
CUBOID_OPERATORS(/)
CUBOID_OPERATORS(%)

#define CUBOID_SIGN_AND_EQUALITY(axes, is_equal, ...)                             \
  template <class = void>                                                         \
  __device__ inline int##axes operator-(cuboid::detail::Operand##axes##_ only_) { \
    return int##axes{__VA_ARGS__};                                                \
  }                                                                               \
  template <class = void>                                                         \
  __device__ inline bool operator==(cuboid::detail::Operand##axes##_ left_,       \
                                    cuboid::detail::Operand##axes##_ right_) {    \
    return is_equal;                                                              \
  }                                                                               \
  template <class = void>                                                         \
  __device__ inline bool operator!=(cuboid::detail::Operand##axes##_ left_,       \
                                    cuboid::detail::Operand##axes##_ right_) {    \
    return !(is_equal);                                                           \
  }
CUBOID_SIGN_AND_EQUALITY(2, left_.x == right_.x && left_.y == right_.y, -only_.x, -only_.y)
CUBOID_SIGN_AND_EQUALITY(3, left_.x == right_.x && left_.y == right_.y && left_.z == right_.z,
                         -only_.x, -only_.y, -only_.z)

#undef CUBOID_OPERATOR
#undef CUBOID_OPERATORS
#undef CUBOID_SIGN_AND_EQUALITY
#endif

#undef CUBOID_HERE
#undef CUBOID_CALLER
#undef CUBOID_SAME_CALLER
#undef CUBOID_CHECK

#endif
