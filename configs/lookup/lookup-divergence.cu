// Looks each byte of `in` up in a 64-byte table, `reuse` times over, and folds the entries into a checksum for each
// word. In one lookup the threads of a warp choose at random among `divergence` entries, a power of two up to 64.
// The block size must be a multiple of 32.
//
// PLACEMENT  constant, shared, l1: the memory that the table is read from
//            registers: every thread holds all of it, packed in 16 words
//            shuffle: every thread holds one word, and asks its warp for the others

#if PLACEMENT_constant
__constant__ __align__(16) unsigned char table[64];
#else
__device__ __align__(16) unsigned char table[64];
#endif

struct Entries {
#if PLACEMENT_constant
    __device__ unsigned operator[](unsigned index) const { return table[index]; }
#elif PLACEMENT_l1
    __device__ unsigned operator[](unsigned index) const { return __ldg(table + index); }
#elif PLACEMENT_shared
    const unsigned char* bytes;

    __device__ Entries() {
        __shared__ unsigned words[16];
        if (threadIdx.x < 16) words[threadIdx.x] = ((const unsigned*)table)[threadIdx.x];
        __syncthreads();
        bytes = (const unsigned char*)words;
    }

    __device__ unsigned operator[](unsigned index) const { return bytes[index]; }
#elif PLACEMENT_registers
    uint4 first, second, third, fourth;

    __device__ Entries() {
        const uint4* quarters = (const uint4*)table;
        first = quarters[0], second = quarters[1], third = quarters[2], fourth = quarters[3];
    }

    // Registers have no addresses: an array indexed at run time would go to local memory. So each bit of the index
    // halves the candidates.
    __device__ unsigned operator[](unsigned index) const {
        const unsigned low = choose(index & 16, pick(second, index), pick(first, index));
        const unsigned high = choose(index & 16, pick(fourth, index), pick(third, index));
        return choose(index & 32, high, low) & 255;
    }

    static __device__ unsigned pick(uint4 quarter, unsigned index) {
        return choose(index & 8, __byte_perm(quarter.z, quarter.w, index & 7),
                      __byte_perm(quarter.x, quarter.y, index & 7));
    }

    // Both sides are computed before the call, so this is a select and never a branch.
    static __device__ unsigned choose(bool bit, unsigned set, unsigned clear) { return bit ? set : clear; }
#elif PLACEMENT_shuffle
    const unsigned word = ((const unsigned*)table)[threadIdx.x % 16];

    __device__ unsigned operator[](unsigned index) const {
        return __shfl_sync(0xffffffff, word, index / 4) >> index % 4 * 8 & 255;
    }
#endif
};

extern "C" __global__ void lookup(unsigned* __restrict__ out, const unsigned* __restrict__ in, unsigned count,
                                  unsigned divergence, unsigned reuse) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    // Threads past the end stay, since the barrier and the shuffles need them.
    const unsigned word = i < count ? in[i] : 0;
    const Entries entries{};
    unsigned checksum = word;
#pragma unroll 1
    for (unsigned pass = 0; pass < reuse; pass++) {
        // The same throughout a warp. It takes even uniform lookups over the whole table.
        const unsigned start = i / 32 + pass;
#pragma unroll
        for (int shift = 0; shift < 32; shift += 8) {
            checksum = checksum * 31 + entries[(start + (word >> shift & (divergence - 1))) % 64];
        }
    }
    if (i < count) out[i] = checksum;
}
