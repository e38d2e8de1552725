// Makes the compiler spell out a kernel's parameter types as numbers, in the lowered name of
// cuboid_probe::signature<cuboid_probe::Describe<decltype(&kernel)>::Codes>. SignatureProbe.java
// reads them. This follows the user's source, so its names avoid those that macros tend to have.

struct CuboidView;
struct CuboidImage;

namespace cuboid {
template <class> struct View2D;
template <class> struct View3D;
template <class> struct Texture2D;
template <class> struct Texture3D;
template <class> struct TextureLayered;
template <class> struct Surface2D;
template <class> struct Surface3D;
template <class> struct SurfaceLayered;
}  // namespace cuboid

// CUDA 13 deprecates the four-vectors of 64-bit numbers, and its warning would reach the user's log.
#if __CUDACC_VER_MAJOR__ >= 13
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1215, 1444
#endif

namespace cuboid_probe {

template <int...> struct Ints {};
// Numbers are enumerators, because each static member would become a variable of the user's module.
template <int Number_> struct Is { enum : int { number_ = Number_ }; };
template <bool> struct Require;
template <> struct Require<true> { using Met = void; };

template <class... Lists_> struct Join { using Codes = Ints<>; };
template <int... Only_> struct Join<Ints<Only_...>> { using Codes = Ints<Only_...>; };
template <int... Left_, int... Right_, class... Rest_>
struct Join<Ints<Left_...>, Ints<Right_...>, Rest_...> : Join<Ints<Left_..., Right_...>, Rest_...> {};

// What a pointer, view, texture or surface holds: an ElementType counted from 1, or 0 for any other
// type; the channels; the size, or 0 if there is none; the alignment; and 1 if a grid of another
// ElementType is refused, or 0 if it only draws a warning.
template <class Type_, int Code_, int Channels_, int Enforced_> struct Numbers {
  enum : int { code_ = Code_, channels_ = Channels_ };
  using Codes = Ints<Code_, Channels_, sizeof(Type_), alignof(Type_), Enforced_>;
};
template <class Type_, class = void> struct OtherElement { using Codes = Ints<0, 1, 0, 1, 0>; };
template <class Type_>
struct OtherElement<Type_, typename Require<(sizeof(Type_) > 0)>::Met> : Numbers<Type_, 0, 1, 0> {};
template <class Type_> struct ElementOf : OtherElement<Type_> {};
template <class Type_> struct ElementOf<const Type_> : ElementOf<Type_> {};

template <class Type_, class = void> struct VolatileElement : OtherElement<Type_> {};
template <class Type_>
struct VolatileElement<Type_, typename Require<(ElementOf<Type_>::code_ > 0)>::Met>
    : Numbers<Type_, ElementOf<Type_>::code_, ElementOf<Type_>::channels_, 0> {};
template <class Type_> struct ElementOf<volatile Type_> : VolatileElement<Type_> {};
template <class Type_> struct ElementOf<const volatile Type_> : VolatileElement<Type_> {};

#define CUBOID_ELEMENT(type, code, channels, enforced) \
  template <> struct ElementOf<type> : Numbers<type, code, channels, enforced> {};
#define CUBOID_ELEMENTS(scalar, vector, code, enforced) \
  CUBOID_ELEMENT(scalar, code, 1, enforced)             \
  CUBOID_ELEMENT(vector##1, code, 1, 0)                 \
  CUBOID_ELEMENT(vector##2, code, 2, enforced)          \
  CUBOID_ELEMENT(vector##3, code, 3, enforced)          \
  CUBOID_ELEMENT(vector##4, code, 4, enforced)
CUBOID_ELEMENTS(unsigned char, uchar, 1, 1)
CUBOID_ELEMENTS(signed char, char, 2, 1)
CUBOID_ELEMENTS(unsigned short, ushort, 3, 1)
CUBOID_ELEMENTS(short, short, 4, 1)
CUBOID_ELEMENTS(unsigned, uint, 5, 1)
CUBOID_ELEMENTS(int, int, 6, 1)
CUBOID_ELEMENTS(float, float, 8, 1)
CUBOID_ELEMENT(char, (char(-1) < 0 ? 2 : 1), 1, 0)
CUBOID_ELEMENT(double, 9, 1, 1)
CUBOID_ELEMENT(double1, 9, 1, 0)
CUBOID_ELEMENT(double2, 9, 2, 1)
CUBOID_ELEMENT(double3, 9, 3, 0)

#if __CUDACC_VER_MAJOR__ >= 13
#define CUBOID_ALIGNED_FOURS(vector, code)  \
  CUBOID_ELEMENT(vector##4_16a, code, 4, 0) \
  CUBOID_ELEMENT(vector##4_32a, code, 4, 0)
#else
#define CUBOID_ALIGNED_FOURS(vector, code)
#endif
#define CUBOID_LONGS(scalar, vector, code) \
  CUBOID_ELEMENTS(scalar, vector, code, 0) \
  CUBOID_ALIGNED_FOURS(vector, code)
CUBOID_ELEMENT(double4, 9, 4, 0)
CUBOID_ALIGNED_FOURS(double, 9)
CUBOID_LONGS(long long, longlong, 10)
CUBOID_LONGS(unsigned long long, ulonglong, 11)
// A long has four bytes on Windows.
CUBOID_LONGS(long, long, (sizeof(long) == 8 ? 10 : 6))
CUBOID_LONGS(unsigned long, ulong, (sizeof(long) == 8 ? 11 : 5))

#ifdef __CUDA_FP16_TYPES_EXIST__
CUBOID_ELEMENT(__half, 7, 1, 0)
CUBOID_ELEMENT(__half2, 7, 2, 0)
#endif
// No ElementType is a bfloat16, so a grid holds its bits.
#ifdef __CUDA_BF16_TYPES_EXIST__
CUBOID_ELEMENT(__nv_bfloat16, 3, 1, 0)
CUBOID_ELEMENT(__nv_bfloat162, 3, 2, 0)
#endif

// A parameter's Kind, by its place in that enum, and what it holds.
template <int Kind_, class Held_ = void> struct Holding : Is<Kind_> { using Held = Held_; };
template <class Type_>
struct KindOf : Holding<__is_class(Type_) || __is_union(Type_) ? 0 : 1, Type_> {};
template <> struct KindOf<float> : Holding<2> {};
template <> struct KindOf<double> : Holding<2> {};
template <class Type_> struct KindOf<Type_*> : Holding<3, Type_> {};
template <class Type_> struct KindOf<Type_* __restrict__> : Holding<3, Type_> {};
template <class Type_> struct KindOf<cuboid::View2D<Type_>> : Holding<4, Type_> {};
template <class Type_> struct KindOf<cuboid::View3D<Type_>> : Holding<5, Type_> {};
template <> struct KindOf<CuboidView> : Holding<5> {};
template <class Type_> struct KindOf<cuboid::Texture2D<Type_>> : Holding<6, Type_> {};
template <class Type_> struct KindOf<cuboid::Texture3D<Type_>> : Holding<7, Type_> {};
template <class Type_> struct KindOf<cuboid::TextureLayered<Type_>> : Holding<8, Type_> {};
template <class Type_> struct KindOf<cuboid::Surface2D<Type_>> : Holding<9, Type_> {};
template <class Type_> struct KindOf<cuboid::Surface3D<Type_>> : Holding<10, Type_> {};
template <class Type_> struct KindOf<cuboid::SurfaceLayered<Type_>> : Holding<11, Type_> {};
template <> struct KindOf<CuboidImage> : Holding<12> {};

// A struct's Field, by its place in that enum counted from 1, or 0 for an array or another struct.
template <class Type_> struct FieldOf {
  enum : int { kind_ = KindOf<Type_>::number_ };
  enum : int { number_ =
      kind_ == 0   ? 0
      : kind_ == 1 ? (sizeof(Type_) <= 2 ? sizeof(Type_) : sizeof(Type_) == 4 ? 3 : 4)
      : kind_ == 2 ? (sizeof(Type_) == 4 ? 5 : 6)
      : kind_ == 3 ? 7
      : kind_ <= 5 ? 8
                   : 9 };
};
template <class Type_, decltype(sizeof(0)) Length_> struct FieldOf<Type_[Length_]> : Is<0> {};

// Converts to the fields whose number shares a bit with the mask. It converts to no array or inner
// struct, so a braced list of these walks through those, one plain field at a time.
template <int Mask_> struct Filler {
  template <class Type_, class = typename Require<(FieldOf<Type_>::number_ & Mask_) != 0>::Met>
  __device__ operator Type_() const;
};
template <class Struct_, class Masks_, class = void> struct Takes : Is<0> {};
template <class Struct_, int... Masks_>
struct Takes<Struct_, Ints<Masks_...>, decltype(void(Struct_{Filler<Masks_>{}...}))> : Is<1> {};

template <class Struct_, int... Found_> struct NextField {
  template <int Bit_> using Has = Takes<Struct_, Ints<Found_..., Bit_>>;
  // Views and images are structs too, whose first field must not add its bit.
  enum : int { number_ =
      Has<1>::number_ + (Has<8>::number_ ? 8 : 2 * Has<2>::number_ + 4 * Has<4>::number_) };
};

// The count of a struct's fields, then each. It gives up on a long struct, and sees no offsets:
// TypeSurvey.java finds those.
template <class Struct_, int Next_, int... Found_>
struct Fields : Fields<Struct_, sizeof...(Found_) < 32 ? NextField<Struct_, Found_..., Next_>::number_ : 0,
                       Found_..., Next_> {};
template <class Struct_, int... Found_> struct Fields<Struct_, 0, Found_...> {
  using Codes = Ints<sizeof...(Found_), Found_...>;
};

template <class Type_, bool = KindOf<Type_>::number_ == 0 && __is_aggregate(Type_)>
struct FieldsOf { using Codes = Ints<0>; };
template <class Type_> struct FieldsOf<Type_, true> : Fields<Type_, NextField<Type_>::number_> {};

template <class Type_>
struct Parameter : Join<Ints<KindOf<Type_>::number_>,
                        typename ElementOf<typename KindOf<Type_>::Held>::Codes,
                        typename FieldsOf<Type_>::Codes> {};

template <class> struct Describe;
template <class... Types_>
struct Describe<void (*)(Types_...)> : Join<typename Parameter<Types_>::Codes...> {};

// The size and the type of a variable, or of one element if it is an array.
template <class Type_> struct Unqualified
    : Join<Ints<sizeof(Type_)>, typename Parameter<Type_>::Codes> {};
template <class Type_> struct Unqualified<const Type_> : Unqualified<Type_> {};
template <class Type_> struct Unqualified<volatile Type_> : Unqualified<Type_> {};
template <class Type_> struct Unqualified<const volatile Type_> : Unqualified<Type_> {};
template <class Type_> struct Variable : Unqualified<Type_> {};
template <class Type_, decltype(sizeof(0)) Length_>
struct Variable<Type_[Length_]> : Variable<Type_> {};

template <class> __global__ void signature() {}

}  // namespace cuboid_probe

#if __CUDACC_VER_MAJOR__ >= 13
#pragma nv_diagnostic pop
#endif
