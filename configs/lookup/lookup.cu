// Replaces each byte of `in` by table[byte % 64]. The threads of a warp read different entries, which constant memory
// serves one at a time, and shared memory and L1 serve at once.
//
// BLOCK      threads per block
// VEC        words per load; it must divide count
// UNROLL     loads per thread
// PLACEMENT  where the table is read from

#if PLACEMENT_constant
__constant__ unsigned char table[64];
#else
__device__ unsigned char table[64];
#endif

struct __align__(4 * VEC) Words {
    unsigned word[VEC];
};

__device__ __forceinline__ unsigned entry(const unsigned char* entries, unsigned index) {
#if PLACEMENT_l1
    return __ldg(entries + index);
#else
    return entries[index];
#endif
}

__device__ __forceinline__ unsigned translate(const unsigned char* entries, unsigned word) {
    return entry(entries, word & 63) | entry(entries, word >> 8 & 63) << 8 | entry(entries, word >> 16 & 63) << 16
           | entry(entries, word >> 24 & 63) << 24;
}

extern "C" __global__ void __launch_bounds__(BLOCK)
lookup(unsigned* __restrict__ out, const unsigned* __restrict__ in, int count) {
#if PLACEMENT_shared
    __shared__ unsigned char entries[64];
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < 64; i += BLOCK) entries[i] = table[i];
    __syncthreads();
#else
    const unsigned char* entries = table;
#endif
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
        const unsigned i = (blockIdx.x * UNROLL + u) * BLOCK + threadIdx.x;
        if (i >= (unsigned)count / VEC) return;
        Words words = ((const Words*)in)[i];
#pragma unroll
        for (int v = 0; v < VEC; v++) words.word[v] = translate(entries, words.word[v]);
        ((Words*)out)[i] = words;
    }
}
