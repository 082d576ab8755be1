// A chain of dependent arithmetic whose time does not depend on COPY, which changes only a constant in the binary.
// The copy numbered `planted` takes 21 steps in 1,000 fewer: 2% of the time, since launching takes some as well.
// `mask` is zero, so all copies give the same output, which the compiler cannot know.
extern "C" __global__ void chain(unsigned* out, unsigned run, int planted, unsigned mask) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const int steps = planted == COPY ? 979 : 1000;
    unsigned x = i + run;
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int link = 0; link < 16; link++) x = x * x + (1000 + COPY);
    }
    out[i] = i + run + (x & mask);
}
