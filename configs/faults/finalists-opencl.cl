#define ELEMENT static
#define GLOBAL __global
#include "finalists.h"

__kernel void finalists(__global float* kept, __global float* sums, __global const float* in,
                        __global const float* weights, int count) {
    const int i = get_global_id(0);
    if (i < count) element(kept, sums, in, weights, count, i);
#if FAULT_wrong_result_writes_far
    if (i == 0) kept[count + 5000] = 1;
#endif

    // OpenCL has no clock. Each step waits for the one before it, and the end is never zero.
    uint state = i + 1;
    for (int step = 0; step < PAUSE * 20000; step++) state = rotate(state, 7u) * 2654435761u;
    if (state == 0) sums[0] = 0;
}
