// Declares names in cuda::std, once a header of libcu++ has been read. libcu++ looks its own names up in
// an inline namespace that only its macros can open, and those were renamed after CUDA 13.0.
#pragma once
#ifdef _CCCL_BEGIN_NAMESPACE_CUDA_STD
#define CUBOID_IN_LIBCUDACXX(...) _CCCL_BEGIN_NAMESPACE_CUDA_STD __VA_ARGS__ _CCCL_END_NAMESPACE_CUDA_STD
#else
#define CUBOID_IN_LIBCUDACXX(...) _LIBCUDACXX_BEGIN_NAMESPACE_STD __VA_ARGS__ _LIBCUDACXX_END_NAMESPACE_STD
#endif
