/* Stands in for libcudart, as far as `kernel<<<grid, block>>>()` needs it. Launches go to simulated-gpu.c. */
#include <stddef.h>

typedef struct { unsigned x, y, z; } dim3;

int cuLaunchKernel(const char* kernel, int gx, int gy, int gz, int threads, int by, int bz, int shared, void* stream, void** arguments);

static dim3 block;
static int last_error;

void** __cudaRegisterFatBinary(void* image) { return (void**)image; }
void __cudaRegisterFatBinaryEnd(void) {}
void __cudaUnregisterFatBinary(void) {}
void __cudaRegisterFunction(void) {}
void __cudaRegisterVar(void) {}
char __cudaInitModule(void) { return 1; }
int __cudaGetKernel(void** kernel, void* stub) { return *kernel = stub, 0; }
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 threads) { return block = threads, 0; }
int __cudaPopCallConfiguration(dim3* grid, dim3* threads) { return *threads = block, 0; }

int __cudaLaunchKernel(void) { return last_error = cuLaunchKernel("kernel", 1, 1, 1, block.x, 1, 1, 0, NULL, NULL); }
int cudaLaunchKernel(void) { return __cudaLaunchKernel(); }

int cudaGetLastError(void) {
    const int error = last_error;
    return last_error = 0, error;
}
const char* cudaGetErrorName(void) { return "cudaErrorSimulated"; }
const char* cudaGetErrorString(void) { return "refused"; }
