#include <cuda_fp16.h>

#ifndef THREADS
#define THREADS 128
#endif
#if !defined(TAPS)
#  define TAPS 3
#endif
#define TILE_DIM 16

#ifdef VERBOSE
typedef double real;
#else
typedef float real;
#endif

constexpr int SPAN = 2 * TAPS + 1;
enum Channel { RED, GREEN };
__constant__ float weights[SPAN], bias;
__constant__ int primes[] = {2, 3, 5};

// __global__ void commented_out(int* x) {}
extern "C" __global__ void transpose(real* to, const real* from, int width) {
    __shared__ real tile[TILE_DIM][TILE_DIM + 1];
    tile[threadIdx.y][threadIdx.x] = from[(blockIdx.y * TILE_DIM + threadIdx.y) * width + blockIdx.x * TILE_DIM + threadIdx.x];
    __syncthreads();
    to[(blockIdx.x * TILE_DIM + threadIdx.y) * width + blockIdx.y * TILE_DIM + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

namespace image {
namespace detail {
template <typename T, int ITEMS = (4 > 1 ? 2 : 1)>
__global__ void __launch_bounds__(THREADS, 2)
blend(float4* __restrict__ out, half2 const* __restrict__ in, T gain[],  /* one for each pixel, (really) */
      size_t count, const real scale = 1.0f) {
    for (int item = 0; item < ITEMS * UNROLL; item++) {
        size_t i = (size_t(blockIdx.x) * THREADS + threadIdx.x) * ITEMS * UNROLL + item;
        if (i >= count) return;
#if MODE == 0
        float value = __low2float(in[i]) * gain[i];
#elif MODE == 1
        float value = gain[i] * __low2float(in[i]);
#endif
        out[i] = make_float4(value * scale, weights[i % SPAN], bias, primes[GREEN]);
    }
}
}  // namespace detail
}  // namespace image
