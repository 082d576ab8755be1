// Each thread takes `steps` steps around a ring of 2^22 records of 16 bytes, then copies the record that it reaches.
// One step leaves the kernel bound by memory, and many by the arithmetic of wrapping around.
//
// OPERATOR  remainder: position % size; mask: position & (size - 1)
// MODULUS   literal: the size is in the source; runtime: it is an argument
// INDEX     the type of a position

extern "C" __global__ void walk(uint4* __restrict__ out, const uint4* __restrict__ ring, unsigned count, INDEX records,
                                INDEX stride, unsigned steps) {
#if MODULUS_literal
    constexpr INDEX size = 1 << 22;
#else
    const INDEX size = records;
#endif
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    INDEX position = i;
#pragma unroll 4
    for (unsigned step = 0; step < steps; step++) {
        // The step depends on the high bits, or the compiler could wrap once at the end. It is the same throughout a
        // warp, which keeps the reads coalesced.
        position += stride + (position >> 16) * 32;
#if OPERATOR_remainder
        position %= size;
#else
        position &= size - 1;
#endif
    }
    out[i] = ring[position];
}
