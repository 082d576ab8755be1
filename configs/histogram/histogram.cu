// Adds the weight of each point of the unit square to its bin in a 64 x 64 histogram. A block sums its points in shared
// memory, then adds its bins to the global ones.
//
// The fault that this campaign is about is left in: `share` rounds down, so a block whose size does not divide 4,096,
// which is any but a power of two, neither clears nor adds the last bins.
//
// ITEMS  points per thread

constexpr int SIDE = 64;

__device__ __forceinline__ int cell(float coordinate) {
    return min((int)(coordinate * SIDE), SIDE - 1);
}

extern "C" __global__ void histogram(float* __restrict__ bins, const float* __restrict__ x, const float* __restrict__ y,
                                     const float* __restrict__ weights, unsigned count) {
    __shared__ float sums[SIDE * SIDE];
    const unsigned share = SIDE * SIDE / blockDim.x;
    for (unsigned k = 0; k < share; k++) sums[k * blockDim.x + threadIdx.x] = 0;
    __syncthreads();

    for (unsigned k = 0; k < ITEMS; k++) {
        const unsigned i = (blockIdx.x * ITEMS + k) * blockDim.x + threadIdx.x;
        if (i < count) atomicAdd(&sums[cell(y[i]) * SIDE + cell(x[i])], weights[i]);
    }
    __syncthreads();

    for (unsigned k = 0; k < share; k++) {
        const unsigned bin = k * blockDim.x + threadIdx.x;
        if (sums[bin] != 0) atomicAdd(&bins[bin], sums[bin]);
    }
}
