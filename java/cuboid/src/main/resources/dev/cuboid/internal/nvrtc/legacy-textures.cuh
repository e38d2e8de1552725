// texture<> and surface<>, which CUDA 12 removed from the compiler but not from the driver.
//
// The attributes make a variable of these types a .texref or a .surfref. Its handle cannot be read,
// but the compiler's __nv_tex_surf_handler passes it to the builtins that serve texture objects.
// Everything here is a template, so what a kernel does not use leaves no trace in its PTX.
#ifndef CUBOID_LEGACY_TEXTURES
#define CUBOID_LEGACY_TEXTURES

template <class T, int type = cudaTextureType1D, cudaTextureReadMode mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {
  int unused;
};

template <class T, int type = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface {
  int unused;
};

// What a fetch returns. Only integers of 8 and 16 bits can be read as normalized floats.
template <class T, cudaTextureReadMode mode>
struct cuboid_texel {};

template <class T>
struct cuboid_texel<T, cudaReadModeElementType> {
  typedef T type;
};

#define CUBOID_NORMALIZES(Element, Result)                    \
  template <>                                                 \
  struct cuboid_texel<Element, cudaReadModeNormalizedFloat> { \
    typedef Result type;                                      \
  };
#define CUBOID_NORMALIZES_ALL(Scalar, Vector) \
  CUBOID_NORMALIZES(Scalar, float)            \
  CUBOID_NORMALIZES(Vector##1, float1)        \
  CUBOID_NORMALIZES(Vector##2, float2)        \
  CUBOID_NORMALIZES(Vector##4, float4)

CUBOID_NORMALIZES(char, float)
CUBOID_NORMALIZES_ALL(signed char, char)
CUBOID_NORMALIZES_ALL(unsigned char, uchar)
CUBOID_NORMALIZES_ALL(short, short)
CUBOID_NORMALIZES_ALL(unsigned short, ushort)

#define CUBOID_LIST(...) __VA_ARGS__

#define CUBOID_FETCH_AS(builtin, name, kind, parameters, ...)                       \
  template <class T, cudaTextureReadMode mode>                                      \
  static __device__ __forceinline__ typename cuboid_texel<T, mode>::type            \
  name(texture<T, cudaTextureType##kind, mode> reference, CUBOID_LIST parameters) { \
    typename cuboid_texel<T, mode>::type texel;                                     \
    __nv_tex_surf_handler(builtin, &texel, reference, __VA_ARGS__);                 \
    return texel;                                                                   \
  }
#define CUBOID_FETCH(name, ...) CUBOID_FETCH_AS("__i" #name, name, __VA_ARGS__)

// The builtins take gradients of two or more dimensions by address.
#define CUBOID_GRADIENT(kind, Vector, parameters, ...)             \
  CUBOID_FETCH_AS("__itex" #kind "Grad_v2", tex##kind##Grad, kind, \
                  (CUBOID_LIST parameters, Vector dx, Vector dy), __VA_ARGS__, &dx, &dy)

CUBOID_FETCH(tex1Dfetch, 1D, (int x), x)
CUBOID_FETCH(tex1D, 1D, (float x), x)
CUBOID_FETCH(tex2D, 2D, (float x, float y), x, y)
CUBOID_FETCH(tex3D, 3D, (float x, float y, float z), x, y, z)
CUBOID_FETCH(tex1DLayered, 1DLayered, (float x, int layer), x, layer)
CUBOID_FETCH(tex2DLayered, 2DLayered, (float x, float y, int layer), x, y, layer)
CUBOID_FETCH(texCubemap, Cubemap, (float x, float y, float z), x, y, z)
CUBOID_FETCH(texCubemapLayered, CubemapLayered, (float x, float y, float z, int layer),
             x, y, z, layer)

CUBOID_FETCH(tex1DLod, 1D, (float x, float level), x, level)
CUBOID_FETCH(tex2DLod, 2D, (float x, float y, float level), x, y, level)
CUBOID_FETCH(tex3DLod, 3D, (float x, float y, float z, float level), x, y, z, level)
CUBOID_FETCH(tex1DLayeredLod, 1DLayered, (float x, int layer, float level), x, layer, level)
CUBOID_FETCH(tex2DLayeredLod, 2DLayered, (float x, float y, int layer, float level),
             x, y, layer, level)
CUBOID_FETCH(texCubemapLod, Cubemap, (float x, float y, float z, float level), x, y, z, level)
CUBOID_FETCH(texCubemapLayeredLod, CubemapLayered,
             (float x, float y, float z, int layer, float level), x, y, z, layer, level)

CUBOID_FETCH(tex1DGrad, 1D, (float x, float dx, float dy), x, dx, dy)
CUBOID_FETCH(tex1DLayeredGrad, 1DLayered, (float x, int layer, float dx, float dy),
             x, layer, dx, dy)
CUBOID_GRADIENT(2D, float2, (float x, float y), x, y)
CUBOID_GRADIENT(3D, float4, (float x, float y, float z), x, y, z)
CUBOID_GRADIENT(2DLayered, float2, (float x, float y, int layer), x, y, layer)
CUBOID_GRADIENT(Cubemap, float4, (float x, float y, float z), x, y, z)
CUBOID_GRADIENT(CubemapLayered, float4, (float x, float y, float z, int layer), x, y, z, layer)

// What a gather returns for a texel: one of its components from each of four neighbours.
template <class Texel>
struct cuboid_four {};

#define CUBOID_GATHERS(Texel, Result) \
  template <>                         \
  struct cuboid_four<Texel> {         \
    typedef Result type;              \
  };
#define CUBOID_GATHERS_ALL(Scalar, Vector) \
  CUBOID_GATHERS(Scalar, Vector##4)        \
  CUBOID_GATHERS(Vector##1, Vector##4)     \
  CUBOID_GATHERS(Vector##2, Vector##4)     \
  CUBOID_GATHERS(Vector##4, Vector##4)

CUBOID_GATHERS(char, char4)
CUBOID_GATHERS_ALL(signed char, char)
CUBOID_GATHERS_ALL(unsigned char, uchar)
CUBOID_GATHERS_ALL(short, short)
CUBOID_GATHERS_ALL(unsigned short, ushort)
CUBOID_GATHERS_ALL(int, int)
CUBOID_GATHERS_ALL(unsigned int, uint)
CUBOID_GATHERS_ALL(float, float)

template <class T, cudaTextureReadMode mode>
static __device__ __forceinline__ typename cuboid_four<typename cuboid_texel<T, mode>::type>::type
tex2Dgather(texture<T, cudaTextureType2D, mode> reference, float x, float y, int component = 0) {
  typename cuboid_four<typename cuboid_texel<T, mode>::type>::type four;
  __nv_tex_surf_handler("__itex2Dgather", &four, reference, x, y, component);
  return four;
}

#define CUBOID_PLACE(kind, parameters)                                    \
  surface<void, cudaSurfaceType##kind> reference, CUBOID_LIST parameters, \
      cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap

#define CUBOID_SURFACE(kind, parameters, ...)                                                         \
  template <class T>                                                                                  \
  static __device__ __forceinline__ T surf##kind##read(CUBOID_PLACE(kind, parameters)) {              \
    T value;                                                                                          \
    __nv_tex_surf_handler("__isurf" #kind "read", &value, reference, __VA_ARGS__, boundary);          \
    return value;                                                                                     \
  }                                                                                                   \
  template <class T>                                                                                  \
  static __device__ __forceinline__ void surf##kind##read(T* to, CUBOID_PLACE(kind, parameters)) {    \
    *to = surf##kind##read<T>(reference, __VA_ARGS__, boundary);                                      \
  }                                                                                                   \
  template <class T>                                                                                  \
  static __device__ __forceinline__ void surf##kind##write(T value, CUBOID_PLACE(kind, parameters)) { \
    __nv_tex_surf_handler("__isurf" #kind "write_v2", &value, reference, __VA_ARGS__, boundary);      \
  }

CUBOID_SURFACE(1D, (int x), x)
CUBOID_SURFACE(2D, (int x, int y), x, y)
CUBOID_SURFACE(3D, (int x, int y, int z), x, y, z)
CUBOID_SURFACE(1DLayered, (int x, int layer), x, layer)
CUBOID_SURFACE(2DLayered, (int x, int y, int layer), x, y, layer)
CUBOID_SURFACE(Cubemap, (int x, int y, int face), x, y, face)
CUBOID_SURFACE(CubemapLayered, (int x, int y, int layerFace), x, y, layerFace)

#undef CUBOID_NORMALIZES
#undef CUBOID_NORMALIZES_ALL
#undef CUBOID_LIST
#undef CUBOID_FETCH_AS
#undef CUBOID_FETCH
#undef CUBOID_GRADIENT
#undef CUBOID_GATHERS
#undef CUBOID_GATHERS_ALL
#undef CUBOID_PLACE
#undef CUBOID_SURFACE

#endif
