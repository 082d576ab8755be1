// c = a + b. A thread adds one whole vector, and the first threads of the grid also add the floats that are left over.
//
// VEC  floats per load and store: 1, 2 or 4

#if VEC == 4
using Vector = float4;
#elif VEC == 2
using Vector = float2;
#else
using Vector = float1;
#endif

extern "C" __global__ void add(float* __restrict__ c, const float* __restrict__ a, const float* __restrict__ b,
                               unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count / VEC) {
        // The source goes member by member. The optimiser, which knows the alignment, joins them into one access.
        const Vector& left = ((const Vector*)a)[i];
        const Vector& right = ((const Vector*)b)[i];
        Vector& sum = ((Vector*)c)[i];
        sum.x = left.x + right.x;
#if VEC >= 2
        sum.y = left.y + right.y;
#endif
#if VEC == 4
        sum.z = left.z + right.z;
        sum.w = left.w + right.w;
#endif
    }
    if (i < count % VEC) {
        const unsigned last = count - 1 - i;
        c[last] = a[last] + b[last];
    }
}
