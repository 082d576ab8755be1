#ifndef TILE
#define TILE 32
#endif
#ifndef BLOCK_ROWS
#define BLOCK_ROWS 8
#endif

// Each thread takes several rows of its block's tile.
__global__ void negate(float* to, const float* from, int width) {
    int column = blockIdx.x * TILE + threadIdx.x;
    for (int row = blockIdx.y * TILE + threadIdx.y; row < (blockIdx.y + 1) * TILE; row += BLOCK_ROWS) {
        to[row * width + column] = -from[row * width + column];
    }
}

// Each block takes one row.
__global__ void mirror(float* to, const float* from, int cols) {
    for (int column = threadIdx.x; column < cols; column += blockDim.x) {
        to[blockIdx.x * cols + column] = from[blockIdx.x * cols + cols - 1 - column];
    }
}
