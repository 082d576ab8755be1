// Scales `in` into `out` and adds 1 to `total` in place. Then the last work-item goes wrong as FAULT says.

__kernel
#if FAULT_launch_error_required_size
__attribute__((reqd_work_group_size(32, 1, 1)))
#endif
void faults(__global float* out, __global int* total, __global float* in, __constant float* scale, int count,
            __local volatile int* dynamic) {
    const int i = get_global_id(0);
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
    out[i] = NAN;
#elif FAULT_wrong_result_changed_input
    in[i] = 0;
#elif FAULT_wrong_result_past_end
    out[count] = 0;
#elif FAULT_wrong_result_before_start
    out[i - count] = 0;
#elif FAULT_passed_within_tolerance
    out[i] *= 1.000001f;
#elif FAULT_passed_prints
    printf("a kernel may print\n");
#elif FAULT_passed_local_16k
    dynamic[16 * 256 - 1] = total[i];
    total[i] = dynamic[16 * 256 - 1];
#elif FAULT_compile_error_syntax
    this is not OpenCL;
#elif FAULT_crashed_illegal_address
    *(__global volatile int*)(size_t)(4 * count) = 1;
#elif FAULT_timed_out_loop
    while (*(__global volatile float*)in > 0) {}
#elif FAULT_passed_after_all
    atomic_add(total + i, count - 1 - i);  // Its own code, so that it really runs after the others.
#endif
}
