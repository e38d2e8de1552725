// Takes the place of libcu++'s header for abs of integers, which <algorithm>, <array> and others bring
// along. After "using namespace std", abs(-2) would be ambiguous between those functions and NVRTC's.
// So they are renamed, and templates get their names, since a template yields to a plain function.
#pragma once
#define abs cuboid_abs
#define labs cuboid_labs
#define llabs cuboid_llabs
// The dot makes this a name that leads to the real file, and not back here.
#include <cuda/std/__cstdlib/./abs.h>
#undef abs
#undef labs
#undef llabs

#include <libcudacxx-namespace.h>
#define CUBOID_ABS(name, T) \
  CUBOID_IN_LIBCUDACXX(template <class = void> constexpr T name(T x) noexcept { return cuboid_abs(x); })
CUBOID_ABS(abs, int) CUBOID_ABS(abs, long) CUBOID_ABS(abs, long long)
CUBOID_ABS(labs, long) CUBOID_ABS(llabs, long long)
#undef CUBOID_ABS
