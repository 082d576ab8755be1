// C[m, n] = A[m, k] B[n, k]' on Hopper's tensor cores, from bf16 or FP8 into bf16. One warp has the tensor memory
// accelerator (TMA) fill a ring of STAGES tiles, and GROUPS warpgroups multiply them with wgmma.
#include <cuda.h>
#include <cuda_bf16.h>

constexpr int ROW_BYTES = 128;  // Of a tile, along k. The tensor maps swizzle rows of this length.
constexpr int TILE_M = 64 * GROUPS, HALVES = TILE_N / 128;
constexpr int A_BYTES = TILE_M * ROW_BYTES, STAGE_BYTES = A_BYTES + TILE_N * ROW_BYTES;

#ifdef FP8
constexpr int TILE_K = ROW_BYTES;
#define WGMMA "wgmma.mma_async.sync.aligned.m64n128k32.f32.e4m3.e4m3 "
#define NOT_TRANSPOSED ""
#else
constexpr int TILE_K = ROW_BYTES / 2;
#define WGMMA "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
#define NOT_TRANSPOSED ", 0, 0"
#endif

__device__ void await(unsigned barrier, unsigned parity) {
    for (unsigned done = 0; !done;) {
        asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                     : "=r"(done) : "r"(barrier), "r"(parity) : "memory");
    }
}

// The coordinates are innermost first, which is the reverse of the campaign's `shape`.
__device__ void load_tile(unsigned to, const CUtensorMap& map, int depth, int row, unsigned barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 : : "r"(to), "l"(&map), "r"(depth), "r"(row), "r"(barrier) : "memory");
}

// The address, the 1,024 bytes from one group of eight rows to the next, and the swizzle of 128 bytes.
__device__ unsigned long long matrix(unsigned address) {
    return (address & 0x3ffff) >> 4 | 1ull << 16 | (1024ull >> 4) << 32 | 1ull << 62;
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)

// Starts to add a product of 64 by 128, and 32 bytes deep.
__device__ __forceinline__ void multiply_add(float (&sums)[64], unsigned a, unsigned b) {
    asm volatile(
        "{.reg .pred keep; setp.eq.u32 keep, 0, 0;" WGMMA
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, "
        "%23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, "
        "%44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63},"
        "%64, %65, keep, 1, 1" NOT_TRANSPOSED ";}"
        : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
        : "l"(matrix(a)), "l"(matrix(b)));
}

extern "C" __global__ void __launch_bounds__(128 * GROUPS + 32)
product(__nv_bfloat16* c, const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, int m, int n, int k) {
    extern __shared__ char memory[];
    __shared__ unsigned long long barriers[2][STAGES];
    const unsigned ring = ((unsigned)__cvta_generic_to_shared(memory) + 1023) & ~1023u;
    const unsigned filled = __cvta_generic_to_shared(barriers[0]), emptied = __cvta_generic_to_shared(barriers[1]);
    const int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N, tiles = (k + TILE_K - 1) / TILE_K;
    const int group = threadIdx.x / 128;

    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGES; stage++) {
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" : : "r"(filled + 8 * stage) : "memory");
            asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" : : "r"(emptied + 8 * stage), "r"(4 * GROUPS) : "memory");
        }
        asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
    }
    __syncthreads();

    if (group == GROUPS) {
        for (int tile = 0; tile < tiles && threadIdx.x % 32 == 0; tile++) {
            const int stage = tile % STAGES;
            if (tile >= STAGES) await(emptied + 8 * stage, (tile / STAGES - 1) % 2);
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                         : : "r"(filled + 8 * stage), "r"(STAGE_BYTES) : "memory");
            load_tile(ring + stage * STAGE_BYTES, a, tile * TILE_K, top, filled + 8 * stage);
            load_tile(ring + stage * STAGE_BYTES + A_BYTES, b, tile * TILE_K, left, filled + 8 * stage);
        }
        return;
    }

    float sums[HALVES][64] = {};
    for (int tile = 0; tile < tiles; tile++) {
        const unsigned stage = ring + tile % STAGES * STAGE_BYTES;
        await(filled + 8 * (tile % STAGES), tile / STAGES % 2);
        __syncwarp();
        asm volatile("wgmma.fence.sync.aligned;" : : : "memory");
#pragma unroll
        for (int byte = 0; byte < ROW_BYTES; byte += 32) {
#pragma unroll
            for (int half = 0; half < HALVES; half++) {
                multiply_add(sums[half], stage + group * 64 * ROW_BYTES + byte, stage + A_BYTES + half * 128 * ROW_BYTES + byte);
            }
        }
        // This tile's products run on while the tile before it is given back.
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" : : : "memory");
        if (tile > 0 && threadIdx.x % 32 == 0) {
            asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(emptied + 8 * ((tile - 1) % STAGES)) : "memory");
        }
    }
    __syncwarp();
    asm volatile("wgmma.wait_group.sync.aligned 0;" : : : "memory");

    // A thread has two neighbouring columns out of every eight, in two rows that are eight apart.
#pragma unroll
    for (int i = 0; i < HALVES * 64; i += 2) {
        float &first = sums[i / 64][i % 64], &second = sums[i / 64][i % 64 + 1];
        asm volatile("" : "+f"(first), "+f"(second) : : "memory");  // Keeps the reads after the wait.
        const int row = top + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + i % 4 * 4;
        const int column = left + i / 4 * 8 + threadIdx.x % 4 * 2;
        if (row < m && column < n) *(__nv_bfloat162*)(c + (size_t)row * n + column) = __floats2bfloat162_rn(first, second);
    }
}
