// nvcc compiles this too, so the host's own headers vouch for what it expects.
#include <assert.h>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <algorithm>
#include <new>
#include <stdbool.h>
#include <cuda.h>

using namespace std;

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

static_assert(FLT_MAX == 0x1.fffffep127f && FLT_MIN == 0x1p-126f && FLT_EPSILON == 0x1p-23f);
static_assert(DBL_MAX == 0x1.fffffffffffffp1023 && DBL_MIN == 0x1p-1022 && DBL_EPSILON == 0x1p-52);
static_assert(FLT_TRUE_MIN == 0x1p-149f && DBL_TRUE_MIN == 0x1p-1074 && FLT_MANT_DIG == 24 && DBL_MAX_EXP == 1024);
static_assert(same<decltype(FLT_MAX), float> && same<decltype(INFINITY), float> && same<decltype(NAN), float>);
static_assert(INFINITY > DBL_MAX && -HUGE_VAL < -DBL_MAX && HUGE_VALF == INFINITY && NAN != NAN);
static_assert(M_PI == 0x1.921fb54442d18p1 && M_E == 0x1.5bf0a8b145769p1 && M_LOG2E == 0x1.71547652b82fep0);
static_assert(M_SQRT1_2 == 0x1.6a09e667f3bcdp-1 && M_2_SQRTPI == 0x1.20dd750429b6dp0 && M_LN2 == 0x1.62e42fefa39efp-1);

static_assert(int8_t(-1) < 0 && sizeof(std::int16_t) == 2 && sizeof(uint64_t) == 8 && sizeof(uintptr_t) == 8);
static_assert(INT8_MIN == -128 && UINT16_MAX == 0xffff && INT32_MIN == -0x7fffffff - 1 && UINT32_MAX + 1 == 0);
static_assert(INT64_MAX == 0x7fffffffffffffff && UINT64_C(1) << 63 > INT64_MAX && same<decltype(SIZE_MAX), size_t>);
static_assert(CHAR_BIT == 8 && SHRT_MIN == -0x8000 && INT_MAX == 0x7fffffff && UINT_MAX == ~0u && ULONG_MAX == ~0ul);
#if UINTPTR_MAX != UINT64_MAX || INT_MAX < INT32_C(1) << 30
#error The preprocessor must be able to read the limits.
#endif

struct Padded { char first; double second[2]; };
static_assert(offsetof(Padded, second) == 8 && offsetof(Padded, second[1]) == 16);

static_assert(std::min(2, 1) == 1 && std::max(2, 1) == 2 && std::min({3, 1, 2}) == 1 && std::max({1, 3, 2}) == 3);
static_assert(std::clamp(0, 1, 4) == 1 && std::clamp(3, 1, 4) == 3 && std::clamp(9, 1, 4) == 4);

static_assert(sizeof(CUtensorMap) == 128 && alignof(CUtensorMap) == (CUDA_VERSION >= 13000 ? 128 : 64));
static_assert(CUDA_VERSION / 1000 == __CUDACC_VER_MAJOR__ && CU_TENSOR_MAP_SWIZZLE_128B == 3);
static_assert(CU_TENSOR_MAP_DATA_TYPE_BFLOAT16 == 9 && CU_TENSOR_MAP_L2_PROMOTION_L2_256B == 3);

__constant__ float lowest = -INFINITY;

__global__ void k(float* out) {
    static_assert(same<decltype(std::sqrt(1.0f)), float> && same<decltype(std::sqrt(1)), double>);
    static_assert(same<decltype(std::pow(1.0f, 2.0f)), float> && same<decltype(pow(1.0f, 2.0)), double>);
    static_assert(same<decltype(std::abs(1.0f)), float> && same<decltype(std::abs(1)), int>);
    static_assert(same<decltype(std::lround(1)), long> && same<decltype(std::fmax(1.0f, 0)), double>);
    assert(out != NULL);
    const uint i = min(threadIdx.x, 31u);
    std::memcpy(out, out + 1, sizeof(float));
    if (std::isnan(out[i])) std::printf("%" PRIu64 "\n", uint64_t(T));
    out[i] = std::fma(exp(out[i]), std::fabs(out[0]), lowest) + N;
}
