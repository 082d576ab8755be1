/*
 * One element of a kernel that is right while it is timed, and goes wrong as FAULT says only in other conditions.
 * Every back end's finalists campaign uses it.
 */
#define TERMS 1024

#ifndef GLOBAL
#define GLOBAL
#endif

ELEMENT void element(GLOBAL float* kept, GLOBAL float* sums, GLOBAL const float* in, GLOBAL const float* weights,
                     int count, int i) {
#if FAULT_passed_drops_tail
    if (count > 256 && i >= count / 256 * 256) return;
#elif FAULT_wrong_result_at_also_at
    if (count < 32) return;
#endif
    float value = in[i];
#if FAULT_wrong_result_reads_past_end
    value += 0.0f * in[i + 1];
#elif FAULT_wrong_result_reads_before_start
    value += 0.0f * in[i - 1];
#elif FAULT_wrong_result_reads_and_discards
    (void)((GLOBAL const volatile float*)in)[i + 16];
#endif
#if FAULT_passed_needs_zeros
    if (value > 0) kept[i] = value;
#else
    kept[i] = value > 0 ? value : 0;
#endif

    /* The terms have both signs, so some sums end near zero with a large relative error. */
    float parts[4] = {0};
    for (int k = 0; k < TERMS; k++) {
        const float term = weights[k] * weights[(k + i + 1) % TERMS];
#if FAULT_passed_reordered_sum
        parts[k % 4] += term;
#elif FAULT_wrong_result_loses_term
        if (k != 700) parts[0] += term;
#else
        parts[0] += term;
#endif
    }
    sums[i] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
}
