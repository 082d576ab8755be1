// out = a * x + y. Each thread takes several elements, a block's width apart.
template <int threads, int items>
__global__ void __launch_bounds__(threads) saxpy(float* __restrict__ out, float a, const float* __restrict__ x,
                                                 const float* __restrict__ y, unsigned count) {
    const unsigned first = blockIdx.x * threads * items + threadIdx.x;
    float sums[items];
#pragma unroll
    for (int item = 0; item < items; item++) {
        const unsigned i = first + item * threads;
        sums[item] = i < count ? a * x[i] + y[i] : 0;
    }
#pragma unroll
    for (int item = 0; item < items; item++) {
        const unsigned i = first + item * threads;
        if (i < count) out[i] = sums[item];
    }
}
