// The update in double precision: a block for each index, a thread for each of its 3 x 16 elements.
extern "C" __global__ void reference(float* p, const float* g, float* m, const unsigned* indices, unsigned count,
                                     unsigned rows) {
    const size_t at = ((size_t)indices[blockIdx.x] * 16 + threadIdx.y) * 3 + threadIdx.x;
    const double velocity = (9.0 * m[at] + g[at]) / 10;
    m[at] = (float)velocity;
    p[at] = (float)(p[at] - velocity);
}
