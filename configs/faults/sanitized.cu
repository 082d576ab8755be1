// Passes `in` through shared memory. Each fault gives the right outputs here, and only compute-sanitizer sees it.
// Only what would be handed out is checked, so the right variant is made the slowest.
extern "C" __global__ void sanitized(float* out, const float* in) {
    __shared__ volatile float tile[65];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    const auto pause = [](long long cycles) {
        for (const long long start = clock64(); clock64() - start < cycles;) {}
    };

    tile[t] = in[i];
#if FAULT_wrong_result_race_read_after_write
    pause(20000);
#else
    __syncthreads();
#endif
    float value = tile[63 - t];
#if FAULT_wrong_result_race_write_after_read
    pause(20000);
#else
    __syncthreads();
#endif
    tile[t] = value;
#if !FAULT_wrong_result_race_within_warp
    __syncwarp();
#endif
    value = tile[t ^ 1];

#if FAULT_wrong_result_barrier_divergent
    if (t < 32) {
        asm volatile("bar.sync 0;");
    } else {
        pause(1000);
        asm volatile("bar.sync 0;");
        pause(1000);
    }
#elif FAULT_wrong_result_past_shared_memory
    (void)tile[t + 2];
#elif FAULT_passed_plain
    pause(200000);
#endif
    out[i] = value;
}
