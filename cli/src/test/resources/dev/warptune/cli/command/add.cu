__global__ void add(float* c, const float* a, const float* b, int count) {
    for (int item = 0; item < items; item++) {
        const int i = (blockIdx.x * items + item) * block_size_x + threadIdx.x;
        if (i < count) c[i] = a[i] + b[i];
    }
}
