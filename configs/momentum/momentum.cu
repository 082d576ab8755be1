// One step of gradient descent with momentum, in place, for the listed rows of p, g and m. A row is 3 x 16 consecutive
// floats. A block takes as many rows as it has threads, so every thread updates 48 elements.
//
// CHECKS    1 to test each element's position against the length of the arrays
// UNROLL    elements in one pass of the loop, which updates their m and then their p; it must divide 48
// LITERALS  the type of 0.9 and 0.1; double makes the whole expression double
// MAPPING   row: a thread walks along its own row; coalesced: neighbouring threads take neighbouring elements

constexpr unsigned ROW = 3 * 16;

extern "C" __global__ void momentum(float* __restrict__ p, const float* __restrict__ g, float* __restrict__ m,
                                    const unsigned* __restrict__ indices, unsigned count, unsigned rows) {
    const unsigned first = blockIdx.x * blockDim.x;
    const unsigned threads = min(blockDim.x, count - first);
    if (threadIdx.x >= threads) return;

    // Where this thread's k-th element is.
    const auto position = [&](unsigned k) {
#if MAPPING_row
        const size_t at = (size_t)indices[first + threadIdx.x] * ROW + k;
#else
        const unsigned element = k * threads + threadIdx.x;
        const size_t at = (size_t)indices[first + element / ROW] * ROW + element % ROW;
#endif
        if (CHECKS && at >= (size_t)rows * ROW) __trap();
        return at;
    };

#pragma unroll 1
    for (unsigned start = 0; start < ROW; start += UNROLL) {
#pragma unroll
        for (unsigned k = 0; k < UNROLL; k++) {
            const size_t at = position(start + k);
            m[at] = (LITERALS)0.9 * m[at] + (LITERALS)0.1 * g[at];
        }
#pragma unroll
        for (unsigned k = 0; k < UNROLL; k++) {
            const size_t at = position(start + k);
            p[at] -= m[at];
        }
    }
}
