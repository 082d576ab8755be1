// nvcc compiles this too, so the host's own headers vouch for what it expects.
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

using namespace std;

static_assert(std::numeric_limits<float>::lowest() == -0x1.fffffep127f && numeric_limits<short>::max() == 32767);
static_assert(std::is_same_v<std::conditional_t<true, std::make_unsigned_t<int>, void>, unsigned>);
static_assert(std::is_floating_point<std::decay_t<const float&>>::value && !std::is_integral_v<float>);
static_assert(std::make_index_sequence<3>::size() == 3 && std::make_pair(1, 2).second == 2);
static_assert(std::get<1>(std::array<int, 2>{4, 5}) == 5 && std::get<1>(std::make_tuple(1, 'b')) == 'b');
static_assert(std::tuple_size<std::tuple<int, char>>::value == 2 && std::plus<int>()(2, 3) == 5);
static_assert(std::complex<float>(1, 2).imag() == 2);

__global__ void k(float* out) {
#ifdef __CUDACC_RTC__
    auto [first, second] = std::make_tuple(out[0], out[1]);
    std::swap(first, second);
    const std::complex<float> z(std::move(first), second);
    out[0] = std::abs(std::exp(z)) + abs(sqrt(z)) + std::norm(z) + std::abs(first);
#endif
    out[1] = sqrt(out[1]) + std::exp(out[2]) + T + N;
}
