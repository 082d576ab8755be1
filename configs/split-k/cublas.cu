// The same product by cuBLAS, which counts columns first, and so is asked for the transpose: C' = B' A'.
#include <cublas_v2.h>

extern "C" cublasStatus_t product(float* c, const float* a, const float* b, int n, int k, cudaStream_t stream) {
    static cublasHandle_t handle;
    const float one = 1, zero = 0;
    if (cublasStatus_t status = handle ? CUBLAS_STATUS_SUCCESS : cublasCreate(&handle)) return status;
    if (cublasStatus_t status = cublasSetStream(handle, stream)) return status;
    return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, 16, k, &one, b, n, a, k, &zero, c, n);
}
