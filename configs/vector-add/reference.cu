// One float at a time, in a loop over the grid, so there is no tail.
extern "C" __global__ void reference(float* c, const float* a, const float* b, unsigned count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}
