/* Doubles `in` in two steps, by way of scratch memory, and goes wrong as FAULT says. */
void copy(float* work, const float* in, int n) {
    for (int i = 0; i < n; i++) work[i] = in[i];
#if FAULT_wrong_result_first_step
    work[99] += 1;
#elif FAULT_wrong_result_past_scratch_in_first_step
    work[n] = 0;
#endif
}

void twice(float* out, const float* work, int n) {
    for (int i = 0; i < n; i++) out[i] = 2 * work[i];
#if FAULT_crashed_second_step
    __builtin_trap();
#endif
}
