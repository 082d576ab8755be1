#include <cstdint>
#include <cstdio>

__global__ __launch_bounds__(128) void histogram(unsigned int* counts, const std::uint8_t* pixels, int n) {
    extern __shared__ uint32_t staged[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    staged[threadIdx.x] = i < n ? pixels[i] : 0;
    if (i < n) atomicAdd(&counts[staged[threadIdx.x] % BINS], 1u);
}

int main() {
    std::puts("host code");
}
