// A thread for each point, which adds straight to global memory. It is right at any block size.
extern "C" __global__ void reference(float* bins, const float* x, const float* y, const float* weights,
                                     unsigned count) {
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    int column = 0, row = 0;
    for (int edge = 1; edge < 64; edge++) {
        column += x[i] >= edge / 64.0f;
        row += y[i] >= edge / 64.0f;
    }
    atomicAdd(bins + 64 * row + column, weights[i]);
}
