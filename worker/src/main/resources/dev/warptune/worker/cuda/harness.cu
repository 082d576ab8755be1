// Our own kernels in a GPU's process. CudaDevice and CudaTimer launch them, with every parameter in eight bytes.
typedef unsigned long long u64;
#define SHARED static __device__ __forceinline__
#define IN_ARRAY
#include "elements.h"

#define FOR_EACH(i, count) for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += gridDim.x * blockDim.x)

extern "C" __global__ void generate(void* array, u64 count, int kind, int width, int shape, u64 seed, u64 a, u64 b) {
#pragma unroll 1
    FOR_EACH(i, count) store(array, i, width, drawn_from(shape, seed, i, kind, a, b));
}

// The expected values hold no NaN, so equal bits need no closer look, unless that is what is being checked.
extern "C" __global__ void compare(const ulonglong2* actual, const ulonglong2* expected, u64 bytes, u64 from, u64 to,
                                   int kind, int width, double rtol, double atol, int thorough, u64* first) {
    const Rule rule = {from, to, kind, width, rtol, atol};
    FOR_EACH(i, bytes / 16) {
        const ulonglong2 a = actual[i], e = expected[i];
        if (!thorough && a.x == e.x && a.y == e.y) continue;
#pragma unroll 1
        for (int half = 0; half < 2; half++) {
            const u64 at = mismatch(half ? a.y : a.x, half ? e.y : e.x, 16 * i + 8 * half, &rule);
            if (at == NO_MISMATCH) continue;
            if (at < *(volatile u64*)first) atomicMin(first, at);
            return;
        }
    }
}

extern "C" __global__ void checksum(const u64* words, u64 bytes, u64* total) {
    u64 sum = 0;
    FOR_EACH(i, bytes / 8) sum += scramble(words[i], i);
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_down_sync(~0u, sum, lanes);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

// Fills L2 by reading, which leaves its lines clean: the timed kernel has nothing of ours to write back.
// The buffer holds zeros, so the store never happens; it only keeps the loads.
extern "C" __global__ void flush(uint4* buffer, u64 bytes) {
    unsigned any = 0;
    FOR_EACH(i, bytes / 16) {
        const uint4 words = buffer[i];
        any |= words.x | words.y | words.z | words.w;
    }
    if (any == 0x5eed5eed) buffer->x = 0;
}

// Holds the stream until the host has queued what follows, so that no launch latency falls between two events.
// It gives up in the end, in case a tool makes the host wait for each launch.
extern "C" __global__ void gate(const volatile u64* opened, u64 ticket, long long most_cycles) {
    const long long start = clock64();
    while (*opened < ticket && clock64() - start < most_cycles) {}
}

// Takes a fixed number of cycles, so its time shows the clock.
extern "C" __global__ void spin(long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {}
}

extern "C" __global__ void nothing() {}
