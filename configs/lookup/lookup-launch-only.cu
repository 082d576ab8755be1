// lookup.cu with the block size read at run time, so that all block sizes share one binary.
//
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

extern "C" __global__ void lookup(unsigned* __restrict__ out, const unsigned* __restrict__ in, int count) {
#if PLACEMENT_shared
    __shared__ unsigned char entries[64];
    for (unsigned i = threadIdx.x; i < 64; i += blockDim.x) entries[i] = table[i];
    __syncthreads();
#else
    const unsigned char* entries = table;
#endif
    const unsigned vectors = (unsigned)count / VEC;
    const unsigned first = blockIdx.x * (blockDim.x * UNROLL) + threadIdx.x;

    if (first + (UNROLL - 1) * blockDim.x < vectors) {
        Words held[UNROLL];
#pragma unroll
        for (int u = 0; u < UNROLL; u++) held[u] = ((const Words*)in + first)[u * blockDim.x];
#pragma unroll
        for (int u = 0; u < UNROLL; u++) {
#pragma unroll
            for (int v = 0; v < VEC; v++) held[u].word[v] = translate(entries, held[u].word[v]);
            ((Words*)out + first)[u * blockDim.x] = held[u];
        }
    } else {
        // The end of the array falls within this thread's share, which it then takes word by word.
#pragma unroll 1
        for (unsigned k = 0; k < UNROLL * VEC; k++) {
            const unsigned i = (first + k / VEC * blockDim.x) * VEC + k % VEC;
            if (i < (unsigned)count) out[i] = translate(entries, in[i]);
        }
    }
}
