__global__ void scale(float* y, const float* x, int count) {
    for (int step = 0; step < UNROLL; step++) {
        const int i = (blockIdx.x * UNROLL + step) * BLOCK + threadIdx.x;
        if (i < count) y[i] = 2 * x[i];
    }
}
