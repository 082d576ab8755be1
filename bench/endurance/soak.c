/* Doubles `in` into `out`, unless FAULT says otherwise. The soak adds a line to this file for each campaign. */
#include <unistd.h>

void soak(float* out, const float* in, int count) {
#if FAULT_crashed
    *(volatile int*)0 = 1;
#elif FAULT_timed_out
    for (;;) pause();
#elif FAULT_compile_error
    this is not C;
#elif FAULT_wrong_result
    count--;
#endif
    for (int i = 0; i < count; i++) out[i] = 2 * in[i];
}
