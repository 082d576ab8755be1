// A chain of dependent arithmetic of about 30 us, whose time follows STEPS. gate.py plants a slowdown by raising it.
// `mask` is zero, so the output does not depend on STEPS, which the compiler cannot know.
#define STEPS 764

extern "C" __global__ void chain(unsigned* out, unsigned mask) {
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    unsigned x = i;
#pragma unroll 1
    for (int step = 0; step < STEPS; step++) {
#pragma unroll
        for (int link = 0; link < 16; link++) x = x * x + 1001;
    }
    out[i] = i + (x & mask);
}
