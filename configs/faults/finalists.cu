#define ELEMENT __device__
#include "finalists.h"

extern "C" __global__ void finalists(float* kept, float* sums, const float* in, const float* weights, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) element(kept, sums, in, weights, count, i);
}
