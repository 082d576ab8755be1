// The same product by cuBLASLt, which counts columns first, and so is asked for the transpose: C' = B A'.
#include <cublasLt.h>

#ifdef FP8
constexpr cudaDataType INPUT = CUDA_R_8F_E4M3;
#else
constexpr cudaDataType INPUT = CUDA_R_16BF;
#endif
constexpr size_t WORKSPACE_BYTES = 32 << 20;

#define TRY(call) if (cublasStatus_t status = call) return status

// A library is loaded anew for other arguments, so what the first call sets up fits every later one.
extern "C" cublasStatus_t product(void* c, const void* a, const void* b, int m, int n, int k, cudaStream_t stream) {
    static void* workspace;
    static cublasLtHandle_t handle;
    static cublasLtMatmulDesc_t operation;
    static cublasLtMatrixLayout_t a_layout, b_layout, c_layout;
    if (!c_layout) {
        const cublasOperation_t transposed = CUBLAS_OP_T;
        if (cudaMalloc(&workspace, WORKSPACE_BYTES)) return CUBLAS_STATUS_ALLOC_FAILED;
        TRY(cublasLtCreate(&handle));
        TRY(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
        TRY(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed));
#ifdef FP8
        // Sums stay in the tensor cores, as in hopper.cu. It is also cuBLAS's faster mode.
        const int8_t on = 1;
        TRY(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_FAST_ACCUM, &on, sizeof on));
#endif
        TRY(cublasLtMatrixLayoutCreate(&a_layout, INPUT, k, m, k));
        TRY(cublasLtMatrixLayoutCreate(&b_layout, INPUT, k, n, k));
        TRY(cublasLtMatrixLayoutCreate(&c_layout, CUDA_R_16BF, n, m, n));
    }
    const float one = 1, zero = 0;
    return cublasLtMatmul(handle, operation, &one, b, b_layout, a, a_layout, &zero, c, c_layout, c, c_layout, nullptr,
                          workspace, WORKSPACE_BYTES, stream);
}
