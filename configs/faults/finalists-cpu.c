#define ELEMENT static
#include "finalists.h"

void finalists(float* kept, float* sums, const float* in, const float* weights, int count) {
    for (int i = 0; i < count; i++) element(kept, sums, in, weights, count, i);
}
