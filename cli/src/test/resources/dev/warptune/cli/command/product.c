#include <stddef.h>

#ifndef TILE
#define TILE 32
#endif

typedef float value_t;

static int smaller(int a, int b) {
    return a < b ? a : b;
}

void product(value_t *restrict c, const value_t *restrict a, value_t *b, int n) {
#if ORDER_tiled
    const int step = TILE;
#elif ORDER_whole
    const int step = n;
#endif
    for (int from = 0; from < n; from += step)
        for (int i = 0; i < n; i++)
            for (int k = from; k < smaller(from + step, n); k++)
#pragma unroll unroll_factor
                for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
