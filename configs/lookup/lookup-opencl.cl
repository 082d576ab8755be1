// lookup.cu in OpenCL: replaces each byte of `in` by table[byte % 64].
//
// BLOCK      work-items per work-group
// VEC        words per load; it must divide count
// UNROLL     loads per work-item
// PLACEMENT  where the table is read from: constant memory, local memory, or global memory through the cache

#if PLACEMENT_constant
#define TABLE __constant
#else
#define TABLE __global const
#endif

typedef struct __attribute__((aligned(4 * VEC))) {
    uint word[VEC];
} Words;

__kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void
lookup(__global uint* restrict out, __global const uint* restrict in, int count, TABLE uchar* restrict table) {
#if PLACEMENT_shared
    __local uchar entries[64];
    for (uint i = get_local_id(0); i < 64; i += BLOCK) entries[i] = table[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    TABLE uchar* entries = table;
#endif
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
        const uint i = ((uint)get_group_id(0) * UNROLL + u) * BLOCK + (uint)get_local_id(0);
        if (i >= (uint)count / VEC) return;
        Words words = ((__global const Words*)in)[i];
#pragma unroll
        for (int v = 0; v < VEC; v++) {
            const uint word = words.word[v];
            words.word[v] = (uint)entries[word & 63] | (uint)entries[word >> 8 & 63] << 8
                            | (uint)entries[word >> 16 & 63] << 16 | (uint)entries[word >> 24 & 63] << 24;
        }
        ((__global Words*)out)[i] = words;
    }
}
