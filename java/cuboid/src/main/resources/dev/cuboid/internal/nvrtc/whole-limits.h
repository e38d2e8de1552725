// The rest of <climits>, spelled as libcu++ spells it, and the limit that <cstdlib> adds.
#pragma once
#include <basic-limits.h>
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define ULLONG_MAX 0xffffffffffffffffUL
#if '\xff' > 0
#define CHAR_MIN 0
#define CHAR_MAX UCHAR_MAX
#else
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#endif
#ifdef __LP64__
#define LONG_MAX LLONG_MAX
#define ULONG_MAX ULLONG_MAX
#define RAND_MAX 2147483647
#else
#define LONG_MAX INT_MAX
#define ULONG_MAX UINT_MAX
#define RAND_MAX 32767
#endif
#define LONG_MIN (-LONG_MAX - 1)
