// Replaces each byte of `in` by table[byte % 64]. The threads of a warp read different entries, which constant memory
// serves one at a time, and shared memory and L1 serve at once.
//
// BLOCK      threads per block
// VEC        words per load
// UNROLL     loads in flight per thread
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
    for (unsigned i = threadIdx.x; i < 64; i += BLOCK) entries[i] = table[i];
    __syncthreads();
#else
    const unsigned char* entries = table;
#endif
    const unsigned vectors = (unsigned)count / VEC;
    const unsigned first = blockIdx.x * (BLOCK * UNROLL) + threadIdx.x;

    if (first + (UNROLL - 1) * BLOCK < vectors) {
        Words held[UNROLL];
#pragma unroll
        for (int u = 0; u < UNROLL; u++) held[u] = ((const Words*)in + first)[u * BLOCK];
#pragma unroll
        for (int u = 0; u < UNROLL; u++) {
#pragma unroll
            for (int v = 0; v < VEC; v++) held[u].word[v] = translate(entries, held[u].word[v]);
            ((Words*)out + first)[u * BLOCK] = held[u];
        }
    } else {
        // The end of the array falls within this thread's share, which it then takes word by word.
#pragma unroll 1
        for (unsigned k = 0; k < UNROLL * VEC; k++) {
            const unsigned i = (first + k / VEC * BLOCK) * VEC + k % VEC;
            if (i < (unsigned)count) out[i] = translate(entries, in[i]);
        }
    }
}
