// The walk with neither % nor &: a position past the end goes back by the size of the ring.
extern "C" __global__ void reference(unsigned* out, const unsigned* ring, unsigned count, unsigned records,
                                     unsigned stride, unsigned steps) {
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    size_t position = i;
    for (unsigned step = 0; step < steps; step++) {
        position += stride + position / 65536 * 32;
        while (position >= records) position -= records;
    }
    for (int word = 0; word < 4; word++) out[4 * i + word] = ring[4 * position + word];
}
