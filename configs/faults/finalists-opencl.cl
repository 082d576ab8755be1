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
}
