// Times a launch as warptune does: from a cold cache, between two events that wait behind a blocking kernel.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// Reading leaves L2 full of clean lines. The buffer holds zeros, so the store only keeps the loads.
static __global__ void evict(uint4* buffer, size_t count) {
    unsigned any = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        any |= buffer[i].x | buffer[i].y | buffer[i].z | buffer[i].w;
    }
    if (any == 1) buffer->x = 0;
}

// Gives up after about 50 ms, in case a tool makes the host wait for each launch.
static __global__ void hold(const volatile int* released) {
    const long long start = clock64();
    while (!*released && clock64() - start < 100000000) {}
}

class Timer {
public:
    explicit Timer(const cudaDeviceProp& gpu) : words(2 * size_t(gpu.l2CacheSize) / sizeof(uint4)), blocks(8 * gpu.multiProcessorCount) {
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        check(cudaMalloc(&buffer, words * sizeof(uint4)));
        check(cudaMemsetAsync(buffer, 0, words * sizeof(uint4), stream));
        check(cudaHostAlloc(&released, sizeof(int), cudaHostAllocMapped));
        check(cudaEventCreate(&start));
        check(cudaEventCreate(&end));
    }

    Timer(const Timer&) = delete;

    ~Timer() {
        cudaEventDestroy(start);
        cudaEventDestroy(end);
        cudaFreeHost(released);
        cudaFree(buffer);
        cudaStreamDestroy(stream);
    }

    // Both functions take the stream. The first puts the outputs back as they were, outside the timer.
    template <class Restore, class Launch>
    double microseconds(Restore restore, Launch launch) {
        // A kernel's first launch loads it, which would wait for the blocking kernel. The rest raises the clocks.
        launch(stream);
        for (int run = 0; run < 5000; run++) evict<<<blocks, 256, 0, stream>>>(buffer, words);
        check(cudaStreamSynchronize(stream));

        std::vector<double> bare, timed;
        for (int sample = 0; sample < 200; sample++) {
            bare.push_back(between([](cudaStream_t) {}));
            restore(stream);
            evict<<<blocks, 256, 0, stream>>>(buffer, words);
            timed.push_back(between(launch));
        }
        return middle(timed) - middle(bare);
    }

private:
    // The host queues all three while the stream is held, so no launch latency falls between the events.
    template <class Launch>
    double between(Launch launch) {
        volatile int& gate = *released;
        gate = 0;
        hold<<<1, 1, 0, stream>>>(released);
        check(cudaEventRecord(start, stream));
        launch(stream);
        check(cudaEventRecord(end, stream));
        gate = 1;
        check(cudaGetLastError());
        check(cudaEventSynchronize(end));
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, start, end));
        return milliseconds * 1e3;
    }

    // The mean of the middle half leaves out disturbed samples, and is finer than the timer's tick.
    static double middle(std::vector<double> samples) {
        std::sort(samples.begin(), samples.end());
        const size_t quarter = samples.size() / 4;
        return std::accumulate(samples.begin() + quarter, samples.end() - quarter, 0.0) / (samples.size() - 2 * quarter);
    }

    const size_t words;
    const int blocks;
    uint4* buffer;
    int* released;
    cudaStream_t stream;
    cudaEvent_t start, end;
};
