/* Scales `in` into `out` and adds 1 to `total` in place, then goes wrong as FAULT says. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

float scale[1];

void nowhere(void);

void faults(float* out, int* total, float* in, int count) {
#if FAULT_wrong_result_stale
    return; /* It follows a right variant, whose answer must not count for it. */
#endif
    for (int i = 0; i < count; i++) {
        out[i] = scale[0] * in[i];
        total[i] += 1;
    }
#if FAULT_wrong_result_one_element
    total[17] += 1;
#elif FAULT_wrong_result_nan
    out[5] = NAN;
#elif FAULT_wrong_result_changed_input
    in[3] = 0;
#elif FAULT_wrong_result_changed_constant
    scale[0] = 0;
#elif FAULT_wrong_result_past_end
    out[count] = 0;
#elif FAULT_wrong_result_before_start
    out[-1] = 0;
#elif FAULT_wrong_result_second_run
    static int runs;
    total[0] += runs++;
#elif FAULT_passed_within_tolerance
    out[5] *= 1.000001f;
#elif FAULT_passed_prints
    puts("a kernel may print");
    fflush(stdout);
#elif FAULT_compile_error_syntax
    this is not C;
#elif FAULT_compile_error_undefined_symbol
    nowhere();
#elif FAULT_crashed_segfault
    volatile int* volatile null = 0;
    *null = 1;
#elif FAULT_crashed_trap
    __builtin_trap();
#elif FAULT_crashed_abort
    abort();
#elif FAULT_crashed_exit
    exit(0);
#elif FAULT_timed_out_loop
    while (*(volatile float*)in > 0) {}
#elif FAULT_passed_after_all
    *(volatile int*)total += 0; /* Its own machine code, so that it really runs after the others. */
#endif
}
