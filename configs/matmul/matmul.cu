// C = A B for row-major float matrices: A is m x k, B is k x n. A block computes one tile of C, stepping along k in
// slabs of A and B that it stages in shared memory. The tile must divide m and n, and DEPTH must divide k.
//
// BLOCK_X, BLOCK_Y  threads per block, across and down the tile
// ROWS, COLUMNS     the part of the tile that one thread keeps in registers; multiples of 4
// DEPTH             extent of a slab along k
// VEC               floats per load from and store to global memory
// PREFETCH          1 to load the next slab into registers while this one is multiplied

constexpr int THREADS = BLOCK_X * BLOCK_Y;
constexpr int TILE_ROWS = BLOCK_Y * ROWS;
constexpr int TILE_COLUMNS = BLOCK_X * COLUMNS;

struct __align__(4 * VEC) Floats {
    float at[VEC];
};

// One thread's share of a HEIGHT x WIDTH slab, on its way from global to shared memory.
template <int HEIGHT, int WIDTH>
struct Share {
    static constexpr int VECTORS = HEIGHT * WIDTH / VEC;
    static constexpr int COUNT = (VECTORS + THREADS - 1) / THREADS;
    Floats held[COUNT];

    template <typename Action>
    __device__ __forceinline__ void each(Action action) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            const unsigned vector = i * THREADS + threadIdx.y * BLOCK_X + threadIdx.x;
            if (VECTORS % THREADS == 0 || vector < VECTORS) action(held[i], vector * VEC / WIDTH, vector * VEC % WIDTH);
        }
    }

    __device__ __forceinline__ void load(const float* corner, int stride) {
        each([&](Floats& floats, int row, int column) { floats = *(const Floats*)(corner + row * stride + column); });
    }
};

// Where a thread's i-th row or column lies in the tile. Neighbouring threads take neighbouring runs of four, so a warp
// reads shared memory 16 bytes at a time with no bank conflict.
__device__ __forceinline__ int place(int i, int thread, int threads) {
    return (i / 4 * threads + thread) * 4 + i % 4;
}

extern "C" __global__ void __launch_bounds__(THREADS)
matmul(float* __restrict__ c, const float* __restrict__ a, const float* __restrict__ b, int n, int k) {
    // A's slab is held transposed; the padding spreads the transposing stores over the banks.
    __shared__ __align__(16) float slabA[DEPTH][TILE_ROWS + 4];
    __shared__ __align__(16) float slabB[DEPTH][TILE_COLUMNS];
    const size_t top = blockIdx.y * TILE_ROWS;
    const size_t left = blockIdx.x * TILE_COLUMNS;

    Share<TILE_ROWS, DEPTH> shareA;
    Share<DEPTH, TILE_COLUMNS> shareB;
    const auto load = [&](size_t start) {
        shareA.load(a + top * k + start, k);
        shareB.load(b + start * n + left, n);
    };

    float sums[ROWS][COLUMNS] = {};
    if (PREFETCH) load(0);
    for (int start = 0; start < k; start += DEPTH) {
        if (!PREFETCH) load(start);
        shareA.each([&](Floats& floats, int row, int column) {
#pragma unroll
            for (int v = 0; v < VEC; v++) slabA[column + v][row] = floats.at[v];
        });
        shareB.each([&](Floats& floats, int row, int column) { *(Floats*)&slabB[row][column] = floats; });
        __syncthreads();
        if (PREFETCH && start + DEPTH < k) load(start + DEPTH);

#pragma unroll
        for (int d = 0; d < DEPTH; d++) {
            float fromA[ROWS], fromB[COLUMNS];
#pragma unroll
            for (int i = 0; i < ROWS; i++) fromA[i] = slabA[d][place(i, threadIdx.y, BLOCK_Y)];
#pragma unroll
            for (int j = 0; j < COLUMNS; j++) fromB[j] = slabB[d][place(j, threadIdx.x, BLOCK_X)];
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
#pragma unroll
                for (int j = 0; j < COLUMNS; j++) sums[i][j] += fromA[i] * fromB[j];
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        float* row = c + (top + place(i, threadIdx.y, BLOCK_Y)) * n + left;
#pragma unroll
        for (int j = 0; j < COLUMNS; j += VEC) {
            Floats floats;
#pragma unroll
            for (int v = 0; v < VEC; v++) floats.at[v] = sums[i][j + v];
            *(Floats*)(row + place(j, threadIdx.x, BLOCK_X)) = floats;
        }
    }
}
