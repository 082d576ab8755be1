// Fills L2 with clean lines of a buffer of zeros. The store never happens; it keeps the loads alive.
extern "C" __global__ void flush(uint4* zeros, unsigned count) {
    unsigned seen = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        const uint4 words = zeros[i];
        seen |= words.x | words.y | words.z | words.w;
    }
    if (seen) zeros->x = seen;
}

extern "C" __global__ void
compare(const unsigned* actual, const unsigned* expected, unsigned count, unsigned* differs) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        if (actual[i] != expected[i]) *differs = 1;
    }
}
