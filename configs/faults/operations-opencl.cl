// Doubles `in` in two steps, by way of scratch memory, and goes wrong as FAULT says.
__kernel void copy(__global float* work, __global const float* in, int first) {
    const int i = first + get_global_id(0);
    work[i] = in[i];
#if FAULT_wrong_result_first_step
    if (i == 99) work[i] += 1;
#elif FAULT_wrong_result_past_scratch_in_first_step
    if (i == 99) work[2048] = 0;
#endif
}

__kernel __attribute__((reqd_work_group_size(32, 1, 1))) void twice(__global float* out, __global const float* work) {
    out[get_global_id(0)] = 2 * work[get_global_id(0)];
}
