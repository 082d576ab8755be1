// Scales `in` into `out` and adds 1 to `total` in place. Then the last thread goes wrong as FAULT says.

__device__ float scale[1];

#if FAULT_wrong_result_second_run
__device__ int runs;
#endif

extern "C" __global__ void
#if FAULT_launch_error_launch_bounds
__launch_bounds__(64)
#endif
faults(float* out, int* total, float* in, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if FAULT_wrong_result_stale
    return;  // It follows a right variant, whose answer must not count for it.
#endif
    if (i >= count) return;
    out[i] = scale[0] * in[i];
    total[i] += 1;
    if (i != count - 1) return;

#if FAULT_wrong_result_one_element
    total[i] += 1;
#elif FAULT_wrong_result_nan
    out[i] = nanf("");
#elif FAULT_wrong_result_changed_input
    in[i] = 0;
#elif FAULT_wrong_result_changed_constant
    scale[0] = 0;
#elif FAULT_wrong_result_past_end
    out[count] = 0;
#elif FAULT_wrong_result_before_start
    out[-1] = 0;
#elif FAULT_wrong_result_second_run
    total[i] += runs++;
#elif FAULT_passed_within_tolerance
    out[i] *= 1.000001f;
#elif FAULT_passed_prints
    printf("a kernel may print\n");
#elif FAULT_passed_shared_48k || FAULT_passed_shared_64k
    extern __shared__ volatile int dynamic[];
#if FAULT_passed_shared_48k
    const int last = 48 * 256 - 1;
#else
    const int last = 64 * 256 - 1;
#endif
    dynamic[last] = total[i];
    total[i] = dynamic[last];
#elif FAULT_compile_error_syntax
    this is not CUDA;
#elif FAULT_compile_error_static_shared
    __shared__ volatile int huge[1 << 20];
    huge[i] = total[i];
    total[i] = huge[i];
#elif FAULT_crashed_illegal_address
    *(volatile int*)(size_t)(4 * count) = 1;
#elif FAULT_crashed_misaligned
    *(volatile int*)((char*)total + count % 2 + count % 3) = 1;
#elif FAULT_crashed_trap
    __trap();
#elif FAULT_timed_out_loop
    while (*(volatile float*)in > 0) {}
#elif FAULT_passed_after_all
    atomicAdd(total + i, count - 1 - i);  // Its own machine code, so that it really runs after the others.
#endif
}
