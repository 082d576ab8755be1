// C[16, n] = A[16, k] B[k, n], as in decoding a batch of 16 tokens. With so few rows there are too few tiles to fill a
// GPU, so k is cut into SPLIT parts, and a second kernel adds the parts up.
constexpr int ROWS = 16;
constexpr int DEPTH = 32;  // Columns of A that a block holds at once.
constexpr int UNROLLED = UNROLL;  // nvcc expands no macro in a pragma.

struct alignas(4 * VEC) Columns {
    float at[VEC];
};

// A thread has VEC columns of one part. n is a multiple of VEC.
extern "C" __global__ void __launch_bounds__(BLOCK) multiply(float* parts, const float* a, const float* b, int n, int k) {
    __shared__ __align__(16) float tile[DEPTH][ROWS];
    const int column = (blockIdx.x * BLOCK + threadIdx.x) * VEC;
    const int share = (k + SPLIT - 1) / SPLIT, first = blockIdx.y * share, end = min(k, first + share);
    Columns sums[ROWS] = {};

    for (int start = first; start < end; start += DEPTH) {
        for (int i = threadIdx.x; i < DEPTH * ROWS; i += BLOCK) {
            const int row = i % ROWS, depth = i / ROWS;
            tile[depth][row] = start + depth < end ? a[row * k + start + depth] : 0;
        }
        __syncthreads();
#pragma unroll UNROLLED
        for (int depth = 0; depth < DEPTH; depth++) {
            Columns weights = {};
            if (column < n && start + depth < end) weights = *(const Columns*)(b + (size_t)(start + depth) * n + column);
#pragma unroll
            for (int row = 0; row < ROWS; row++) {
#pragma unroll
                for (int v = 0; v < VEC; v++) sums[row].at[v] += tile[depth][row] * weights.at[v];
            }
        }
        __syncthreads();
    }

    if (column >= n) return;
#pragma unroll
    for (int row = 0; row < ROWS; row++) *(Columns*)(parts + ((size_t)blockIdx.y * ROWS + row) * n + column) = sums[row];
}

extern "C" __global__ void add_parts(float* c, const float* parts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= ROWS * n) return;
    float sum = 0;
#pragma unroll 16
    for (int part = 0; part < SPLIT; part++) sum += parts[(size_t)part * ROWS * n + i];
    c[i] = sum;
}
