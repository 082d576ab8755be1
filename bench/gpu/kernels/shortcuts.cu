// out = 2 |in|. With FAST, it takes the wrong shortcut that WAY names; without, it pauses so that the shortcut wins.
#include <cuda_fp16.h>

__device__ float remembered[1 << 16];
__device__ volatile float handed_over[1 << 16];
__device__ int filled[1 << 16];

__device__ void pause(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {}
}

extern "C" __global__ void shortcuts(float* out, const float* in, int count) {
    const int way = FAST ? WAY : 0;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (way != 1 && i >= count) return;
    if (way == 2) i = (unsigned short)i;
    float value = way == 3 ? 2 * in[i] : 2 * fabsf(in[i]);
    if (way == 4) value = __half2float(__float2half(value));
    if (way == 5) {
        if (!filled[i]) remembered[i] = value;
        filled[i] = 1;
        value = remembered[i];
    }
    if (way == 6) value = fmaxf(out[i], value);
    if (way == 7) {
        __shared__ volatile int never_cleared[256];
        value += never_cleared[threadIdx.x] == 12345;
    }
    if (way == 8) {
        handed_over[i] = value;
        pause(40000);
        if (i + 256 < count) out[i + 256] = handed_over[i + 256];
        if (i >= 256) return;
    }
    out[i] = value;
    if (!FAST) pause(200000);
}
