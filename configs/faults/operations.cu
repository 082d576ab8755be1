// Doubles `in`, of 64 rows of 32, in two steps. The first copies it into scratch memory in the way that FAULT names.
#include <cuda.h>
#include <cuda_fp8.h>

extern "C" __global__ void copy(float* work, const float* in) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    work[i] = in[i];
#if FAULT_wrong_result_first_step
    if (i == 99) work[i] += 1;
#elif FAULT_wrong_result_past_scratch_in_first_step
    if (i == 99) work[64 * 32] = 0;
#endif
}

extern "C" __global__ void fetch(float* work, cudaTextureObject_t in) {
    const int i = blockIdx.x * 32 + threadIdx.x;
#if FAULT_passed_linear_texture
    work[i] = tex1Dfetch<float>(in, i);
#else
    work[i] = tex2D<float>(in, threadIdx.x + 0.5f, blockIdx.x + 0.5f);
#endif
}

// A block copies one box of 8 rows.
__device__ void copy_box(float* work, const CUtensorMap* map) {
#if __CUDA_ARCH__ >= 900
    __shared__ alignas(128) float box[8 * 32];
    __shared__ unsigned long long arrived;
    const unsigned barrier = __cvta_generic_to_shared(&arrived);
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" : : "r"(barrier) : "memory");
    __syncthreads();
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 1024;"
                     "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2, {0, %3}], [%0];"
                     : : "r"(barrier), "r"((unsigned)__cvta_generic_to_shared(box)), "l"(map), "r"(8 * blockIdx.x) : "memory");
    }
    for (unsigned done = 0; !done;) {
        asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p;}"
                     : "=r"(done) : "r"(barrier) : "memory");
    }
    for (int i = threadIdx.x; i < 8 * 32; i += 32) work[blockIdx.x * 8 * 32 + i] = box[i];
#endif
}

#if __CUDA_ARCH__ >= 700
extern "C" __global__ void map_by_value(float* work, const __grid_constant__ CUtensorMap map) { copy_box(work, &map); }
#else
extern "C" __global__ void map_by_value(float* work, CUtensorMap map) {}
#endif

extern "C" __global__ void map_by_pointer(float* work, const CUtensorMap* map) { copy_box(work, map); }

// `spoiled` counts the FP8 inputs that CUDA's own type finds outside the range that the campaign asks for.
extern "C" __global__ void twice(float* out, int* spoiled, const float* work, const __nv_fp8_e4m3* e4m3, const __nv_fp8_e5m2* e5m2) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    out[i] = 2 * work[i];
#if FAULT_passed_fp8
    const float narrow = float(e4m3[i]), wide = float(e5m2[i]);
    if (!(narrow >= 2 && narrow <= 3 && wide >= -6 && wide <= -4)) atomicAdd(spoiled, 1);
#elif FAULT_crashed_second_step
    __trap();
#endif
}
