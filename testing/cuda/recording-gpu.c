/*
 * Stands in for libcuda.so.1 under an application that calls a tuned file. It is compiled against the real cuda.h, with
 * simulated-descriptors.c. Memory is the host's, no kernel runs, and each launch goes to the test's hook.
 *
 * There are three GPUs: two of sm_90 with 4 and 6 multiprocessors, and one of sm_89. As the real driver does, it refuses
 * work without a context, a kernel of another context, and what a capture forbids. Stream 0xCA is being captured.
 */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CUctx_st { int ordinal; };
struct CUfunc_st { char name[128]; CUcontext context; int attributes[32]; };
struct CUmod_st { struct CUfunc_st functions[16]; char symbols[8][64], variables[8][256]; };

static struct CUctx_st contexts[] = {{0}, {1}, {2}};
static __thread CUcontext stack[8];
static __thread int depth;
static __thread CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

void (*on_launch)(const char* description, CUstream stream, void** parameters);
int capturing, modules_loaded, live_allocations;
/* The variable that was last asked for. */
void* last_variable;

#define CURRENT stack[depth]
#define NEEDS_CONTEXT if (!CURRENT) return CUDA_ERROR_INVALID_CONTEXT
#define UNSAFE_IN_CAPTURE NEEDS_CONTEXT; if (capturing && mode != CU_STREAM_CAPTURE_MODE_RELAXED) return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
#define IN_STREAM(stream) NEEDS_CONTEXT; if (capturing && stream != (CUstream)0xCA) return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT

CUresult cuInit(unsigned flags) { return CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult error, const char** name) { return *name = 0, CUDA_ERROR_INVALID_VALUE; }
CUresult cuGetErrorString(CUresult error, const char** meaning) { return *meaning = "refused", CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return *device = ordinal, ordinal < 3 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    switch (attribute) {
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = device == 2 ? 8 : 9, CUDA_SUCCESS;
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = device == 2 ? 9 : 0, CUDA_SUCCESS;
        case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return *value = 4 + 2 * device, CUDA_SUCCESS;
        case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT: return *value = 512, CUDA_SUCCESS;
        default: return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) { return *context = &contexts[device], CUDA_SUCCESS; }
CUresult cuCtxGetCurrent(CUcontext* context) { return *context = CURRENT, CUDA_SUCCESS; }
CUresult cuCtxGetDevice(CUdevice* device) { NEEDS_CONTEXT; return *device = CURRENT->ordinal, CUDA_SUCCESS; }
CUresult cuCtxPushCurrent(CUcontext context) { return stack[++depth] = context, CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext* context) { NEEDS_CONTEXT; return *context = stack[depth--], CUDA_SUCCESS; }

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* other) {
    const CUstreamCaptureMode earlier = mode;
    return mode = *other, *other = earlier, CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
    return *(int*)value = 0, attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    UNSAFE_IN_CAPTURE;
    if (memcmp(image, "\177ELF", 4)) return CUDA_ERROR_INVALID_IMAGE;
    return modules_loaded++, *module = calloc(1, sizeof **module), CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    NEEDS_CONTEXT;
    for (*function = module->functions; *(*function)->name && strcmp((*function)->name, name);) ++*function;
    if (!*(*function)->name) (*function)->attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = 48 << 10;
    return strcpy((*function)->name, name), (*function)->context = CURRENT, CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
    int i = 0;
    while (*module->symbols[i] && strcmp(module->symbols[i], name)) i++;
    return strcpy(module->symbols[i], name), *address = (CUdeviceptr)(last_variable = module->variables[i]), CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) { return *value = function->attributes[attribute], CUDA_SUCCESS; }
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) { return function->attributes[attribute] = value, CUDA_SUCCESS; }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads, size_t shared) { return *blocks = 2048 / threads, CUDA_SUCCESS; }

CUresult cuLaunchKernelEx(const CUlaunchConfig* launch, CUfunction function, void** parameters, void** extra) {
    IN_STREAM(launch->hStream);
    if (function->context != CURRENT) return CUDA_ERROR_INVALID_HANDLE;
    if (extra || launch->sharedMemBytes > function->attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES]) return CUDA_ERROR_INVALID_VALUE;
    if (!on_launch) return CUDA_SUCCESS;
    char text[512];
    int end = sprintf(text, "%s grid %u,%u,%u block %u,%u,%u", function->name, launch->gridDimX, launch->gridDimY, launch->gridDimZ,
                      launch->blockDimX, launch->blockDimY, launch->blockDimZ);
    if (launch->sharedMemBytes) end += sprintf(text + end, " shared %u", launch->sharedMemBytes);
    const int carveout = function->attributes[CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT];
    if (carveout) end += sprintf(text + end, " carveout %d", carveout);
    for (const CUlaunchAttribute* each = launch->attrs; each < launch->attrs + launch->numAttrs; each++) {
        if (each->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && each->value.cooperative) {
            end += sprintf(text + end, " cooperative");
        } else if (each->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
            if (each->value.clusterDim.x > 8 && !function->attributes[CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED]) return CUDA_ERROR_INVALID_CLUSTER_SIZE;
            end += sprintf(text + end, " cluster %u,%u,%u", each->value.clusterDim.x, each->value.clusterDim.y, each->value.clusterDim.z);
        }
    }
    return on_launch(text, launch->hStream, parameters), CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared,
                        CUstream stream, void** parameters, void** extra) {
    return cuLaunchKernelEx(&(CUlaunchConfig){gx, gy, gz, bx, by, bz, shared, stream}, function, parameters, extra);
}

/* A stream that blocks would wait for the default one, which a capture may forbid. */
CUresult cuStreamCreate(CUstream* stream, unsigned flags) { NEEDS_CONTEXT; return *stream = (CUstream)0x0F, flags == CU_STREAM_NON_BLOCKING ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }
CUresult cuStreamSynchronize(CUstream stream) { UNSAFE_IN_CAPTURE; return stream == (CUstream)0x0F ? CUDA_SUCCESS : CUDA_ERROR_NOT_PERMITTED; }
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) { UNSAFE_IN_CAPTURE; return *address = (CUdeviceptr)malloc(bytes), CUDA_SUCCESS; }

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* given) {
    UNSAFE_IN_CAPTURE;
    const CUmemPoolProps wanted = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, CURRENT->ordinal}};
    return *pool = (CUmemoryPool)CURRENT, memcmp(given, &wanted, sizeof wanted) ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
    return attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t bytes, CUmemoryPool pool, CUstream stream) {
    IN_STREAM(stream);
    if (pool != (CUmemoryPool)CURRENT || posix_memalign((void**)address, 4096, bytes)) return CUDA_ERROR_INVALID_VALUE;
    return memset((void*)*address, 0x55, bytes), live_allocations++, CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) { IN_STREAM(stream); return free((void*)address), live_allocations--, CUDA_SUCCESS; }

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
    NEEDS_CONTEXT;
    /* A graph would read the host's memory when it is replayed. */
    return memcpy((void*)to, from, bytes), stream == (CUstream)0x0F ? CUDA_SUCCESS : CUDA_ERROR_NOT_PERMITTED;
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) { IN_STREAM(stream); return memcpy((void*)to, (void*)from, bytes), CUDA_SUCCESS; }
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) { IN_STREAM(stream); return memset((void*)to, value, count), CUDA_SUCCESS; }

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height, CUstream stream) {
    IN_STREAM(stream);
    for (size_t i = 0; i < width * height; i++) ((unsigned*)(to + i / width * pitch))[i % width] = value;
    return CUDA_SUCCESS;
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) { return cuMemsetD2D32Async(to, 0, value, count, 1, stream); }
