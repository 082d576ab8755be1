// Kernels whose times are known beforehand, with which `warptune selftest` checks a GPU's timer. None changes `out`.

// Each load waits for the one before, so the time shows where the data was. `next` holds zeros.
__global__ void chase(int* out, const int* next, int ignored) {
    int at = 0;
    for (int i = 0; i < 512; i++) at += 256 + __ldcg(next + at);
    if (at < 0) *out = at;
}

// Takes 100 us, whatever the clock.
__global__ void linger(int* out, const int* next, int ignored) {
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < 100000);
}

// Takes a fixed number of cycles, so it is slower while the clock is still rising.
__global__ void cycles(int* out, const int* next, int ignored) {
    const long long start = clock64();
    while (clock64() - start < 200000) {}
}

__global__ void empty(int* out, const int* next, int ignored) {}
