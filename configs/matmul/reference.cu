// The product by its definition, summed in double precision: a thread for each element, a row of blocks for each row.
extern "C" __global__ void reference(float* c, const float* a, const float* b, int n, int k) {
    const size_t row = blockIdx.y;
    const size_t column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= n) return;
    double sum = 0;
    for (size_t i = 0; i < k; i++) sum += (double)a[row * k + i] * b[i * n + column];
    c[row * n + column] = (float)sum;
}
