// NVRTC itself declares the functions, for float and for double. This adds the constants, the overloads for integers and
// mixed types, and the names in std. CCCL's <cuda/std/cmath> would take many times as long as a small kernel does.
#pragma once
#include "warptune-redefinitions.h"
#include "stdlib.h"

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

typedef float float_t;
typedef double double_t;

namespace __warptune {
// NVRTC has no built-in for these, and a division is the one constant expression that gives them in all its releases.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 39, 222
__host__ __device__ constexpr float __infinity() { return 1.0f / 0.0f; }
__host__ __device__ constexpr float __not_a_number() { return -(0.0f / 0.0f); }
#pragma nv_diagnostic pop

// The argument of these is the type of a sum, in which small integers have become int.
template <class> struct __integer {};
template <class> struct __number {};
#define __WARPTUNE_INTEGER(__t) \
    template <> struct __integer<__t> { typedef int __is; }; \
    template <> struct __number<__t> { typedef int __is; };
__WARPTUNE_INTEGER(int) __WARPTUNE_INTEGER(long) __WARPTUNE_INTEGER(long long)
__WARPTUNE_INTEGER(unsigned) __WARPTUNE_INTEGER(unsigned long) __WARPTUNE_INTEGER(unsigned long long)
template <> struct __number<float> { typedef int __is; };
template <> struct __number<double> { typedef int __is; };
}

#ifndef INFINITY
#define INFINITY (::__warptune::__infinity())
#endif
#ifndef NAN
#define NAN (::__warptune::__not_a_number())
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

// As in C++, arguments that are not all float are taken as double.
#define __WARPTUNE_ONLY(__kind, __t) typename ::__warptune::__kind<decltype(+__t())>::__is = 0
#define __WARPTUNE_UNARY(__f) \
    template <class _Tx, __WARPTUNE_ONLY(__integer, _Tx)> \
    __device__ inline auto __f(_Tx __x) -> decltype(__f(0.0)) { return __f((double)__x); } \
    namespace std { using ::__f; }
#define __WARPTUNE_BINARY(__f) \
    template <class _Tx, class _Ty, __WARPTUNE_ONLY(__number, _Tx), __WARPTUNE_ONLY(__number, _Ty)> \
    __device__ inline double __f(_Tx __x, _Ty __y) { return __f((double)__x, (double)__y); } \
    namespace std { using ::__f; }
__WARPTUNE_UNARY(acos) __WARPTUNE_UNARY(acosh) __WARPTUNE_UNARY(asin) __WARPTUNE_UNARY(asinh) __WARPTUNE_UNARY(atan)
__WARPTUNE_UNARY(atanh) __WARPTUNE_UNARY(cbrt) __WARPTUNE_UNARY(ceil) __WARPTUNE_UNARY(cos) __WARPTUNE_UNARY(cosh)
__WARPTUNE_UNARY(erf) __WARPTUNE_UNARY(erfc) __WARPTUNE_UNARY(exp) __WARPTUNE_UNARY(exp2) __WARPTUNE_UNARY(expm1)
__WARPTUNE_UNARY(fabs) __WARPTUNE_UNARY(floor) __WARPTUNE_UNARY(ilogb) __WARPTUNE_UNARY(lgamma) __WARPTUNE_UNARY(llrint)
__WARPTUNE_UNARY(llround) __WARPTUNE_UNARY(log) __WARPTUNE_UNARY(log10) __WARPTUNE_UNARY(log1p) __WARPTUNE_UNARY(log2)
__WARPTUNE_UNARY(logb) __WARPTUNE_UNARY(lrint) __WARPTUNE_UNARY(lround) __WARPTUNE_UNARY(nearbyint)
__WARPTUNE_UNARY(rint) __WARPTUNE_UNARY(round) __WARPTUNE_UNARY(sin) __WARPTUNE_UNARY(sinh) __WARPTUNE_UNARY(sqrt)
__WARPTUNE_UNARY(tan) __WARPTUNE_UNARY(tanh) __WARPTUNE_UNARY(tgamma) __WARPTUNE_UNARY(trunc) __WARPTUNE_UNARY(isfinite)
__WARPTUNE_UNARY(isinf) __WARPTUNE_UNARY(isnan) __WARPTUNE_UNARY(signbit)
__WARPTUNE_BINARY(atan2) __WARPTUNE_BINARY(copysign) __WARPTUNE_BINARY(fdim) __WARPTUNE_BINARY(fmax)
__WARPTUNE_BINARY(fmin) __WARPTUNE_BINARY(fmod) __WARPTUNE_BINARY(hypot) __WARPTUNE_BINARY(nextafter)
__WARPTUNE_BINARY(pow) __WARPTUNE_BINARY(remainder)

namespace std {
using ::float_t; using ::double_t; using ::fma; using ::frexp; using ::ldexp; using ::modf; using ::nan; using ::remquo;
using ::scalbln; using ::scalbn; using ::acosf; using ::acoshf; using ::asinf; using ::asinhf; using ::atanf;
using ::atan2f; using ::atanhf; using ::cbrtf; using ::ceilf; using ::copysignf; using ::cosf; using ::coshf;
using ::erff; using ::erfcf; using ::expf; using ::exp2f; using ::expm1f; using ::fabsf; using ::fdimf; using ::floorf;
using ::fmaf; using ::fmaxf; using ::fminf; using ::fmodf; using ::frexpf; using ::hypotf; using ::ilogbf;
using ::ldexpf; using ::lgammaf; using ::llrintf; using ::llroundf; using ::logf; using ::log10f; using ::log1pf;
using ::log2f; using ::logbf; using ::lrintf; using ::lroundf; using ::modff; using ::nanf; using ::nearbyintf;
using ::nextafterf; using ::powf; using ::remainderf; using ::remquof; using ::rintf; using ::roundf; using ::scalblnf;
using ::scalbnf; using ::sinf; using ::sinhf; using ::sqrtf; using ::tanf; using ::tanhf; using ::tgammaf;
using ::truncf;
}
