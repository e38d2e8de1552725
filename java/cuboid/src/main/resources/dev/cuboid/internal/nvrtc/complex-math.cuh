// Shows libcu++'s <complex> in std, name by name. A using-directive would also show the functions of
// real numbers that it brings along, and after "using namespace std" a call such as abs(-2.5f) would be
// ambiguous between those and NVRTC's.
#pragma once
namespace std {
using ::cuda::std::complex;
using ::cuda::std::arg; using ::cuda::std::conj; using ::cuda::std::imag; using ::cuda::std::norm;
using ::cuda::std::polar; using ::cuda::std::proj; using ::cuda::std::real;

// std::sqrt and its like name NVRTC's functions of real numbers. These overloads lead to libcu++'s
// for complex ones. They take any type with a value_type, so that libcu++'s own are the better match
// wherever a call sees both.
#define CUBOID_COMPLEX(name)                                  \
  template <class Z, class = typename Z::value_type>          \
  __device__ auto name(const Z& z) -> decltype(::cuda::std::name(z)) { return ::cuda::std::name(z); }
CUBOID_COMPLEX(abs) CUBOID_COMPLEX(acos) CUBOID_COMPLEX(acosh) CUBOID_COMPLEX(asin)
CUBOID_COMPLEX(asinh) CUBOID_COMPLEX(atan) CUBOID_COMPLEX(atanh) CUBOID_COMPLEX(cos)
CUBOID_COMPLEX(cosh) CUBOID_COMPLEX(exp) CUBOID_COMPLEX(log) CUBOID_COMPLEX(log10)
CUBOID_COMPLEX(sin) CUBOID_COMPLEX(sinh) CUBOID_COMPLEX(sqrt) CUBOID_COMPLEX(tan)
CUBOID_COMPLEX(tanh)
#undef CUBOID_COMPLEX

template <class Z, class Y, class = typename Z::value_type>
__device__ auto pow(const Z& z, const Y& y) -> decltype(::cuda::std::pow(z, y)) {
  return ::cuda::std::pow(z, y);
}
template <class X, class Z, class = typename Z::value_type,
          class = typename cuboid_math::Number<X>::Double>
__device__ auto pow(const X& x, const Z& z) -> decltype(::cuda::std::pow(x, z)) {
  return ::cuda::std::pow(x, z);
}
}  // namespace std
