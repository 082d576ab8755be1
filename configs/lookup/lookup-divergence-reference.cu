// The checksums by their definition, with the input and the table read a byte at a time from global memory.
__device__ unsigned char table[64];

extern "C" __global__ void reference(unsigned* out, const unsigned* in, unsigned count, unsigned divergence,
                                     unsigned reuse) {
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const unsigned char* bytes = (const unsigned char*)(in + i);
    out[i] = in[i];
    for (unsigned lookup = 0; lookup < 4 * reuse; lookup++) {
        out[i] = 31 * out[i] + table[(i / 32 + lookup / 4 + bytes[lookup % 4] % divergence) % 64];
    }
}
