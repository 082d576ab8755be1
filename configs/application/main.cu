// Runs saxpy with the config that was tuned for this GPU and size, checks it, and prints its time. See README.md.
#include <random>

#include "saxpy.cu"
#include "timer.cuh"
#include "tuned.h"

namespace tuned = warptune::saxpy;

// All that an application needs: one instance of the kernel is compiled for each config in the header.
void launch(int arch, cudaStream_t stream, float* out, float a, const float* x, const float* y, unsigned n) {
    tuned::dispatch(arch, n, [&](auto chosen) {
        constexpr tuned::Config config = decltype(chosen)::config();
        const unsigned grid = (n - 1) / (config.BLOCK * config.ITEMS) + 1;
        saxpy<config.BLOCK, config.ITEMS><<<grid, config.BLOCK, 0, stream>>>(out, a, x, y, n);
    });
}

int main(int count, char** arguments) {
    const long long n = count == 2 ? atoll(arguments[1]) : 0;
    if (n < 1 || n > 1 << 30) {
        fprintf(stderr, "usage: %s N, a length from 1 to 2^30\n", arguments[0]);
        return 2;
    }
    cudaDeviceProp gpu;
    check(cudaGetDeviceProperties(&gpu, 0));
    const int arch = 10 * gpu.major + gpu.minor;

    // x, then y.
    std::vector<float> inputs(2 * n), sums(n);
    std::generate(inputs.begin(), inputs.end(), [seeded = std::minstd_rand()]() mutable { return seeded() / 2147483648.f; });
    const size_t bytes = n * sizeof(float);
    float *out, *x, *y;
    for (float** array : {&out, &x, &y}) check(cudaMalloc(array, bytes));
    check(cudaMemcpy(x, &inputs[0], bytes, cudaMemcpyHostToDevice));
    check(cudaMemcpy(y, &inputs[n], bytes, cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());

    const double time_us = Timer(gpu).microseconds(
        [&](cudaStream_t stream) { check(cudaMemsetAsync(out, 0, bytes, stream)); },
        [&](cudaStream_t stream) { launch(arch, stream, out, 2, x, y, n); });

    check(cudaMemcpy(sums.data(), out, bytes, cudaMemcpyDeviceToHost));
    for (long long i = 0; i < n; i++) {
        if (sums[i] != 2 * inputs[i] + inputs[n + i]) {
            fprintf(stderr, "wrong result at %lld\n", i);
            return 1;
        }
    }
    const tuned::Choice choice = tuned::choice(tuned::find(arch, n));
    printf("BLOCK=%d,ITEMS=%d\n", choice.config.BLOCK, choice.config.ITEMS);
    printf("%.3f us here, on %s\n", time_us, gpu.name);
    printf("%.3f us in tuning, at %s on %s\n", choice.time_us, choice.size, choice.devices);
    for (float* array : {out, x, y}) check(cudaFree(array));
}
