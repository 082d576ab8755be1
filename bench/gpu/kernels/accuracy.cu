// Streams an array through `steps` rounds of arithmetic: bound by memory with few, and by arithmetic with many.
extern "C" __global__ void stream(uint4* __restrict__ out, const uint4* __restrict__ in, int steps) {
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    uint4 x = in[i];
    for (int step = 0; step < steps; step++) x = make_uint4(x.x * x.x + 1, x.y * x.y + 1, x.z * x.z + 1, x.w * x.w + 1);
    out[i] = x;
}
