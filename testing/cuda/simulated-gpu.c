/*
 * Stands in for libcuda.so.1 and libnvidia-ml.so.1 on a host with two GPUs, of which CUDA_VISIBLE_DEVICES must name one.
 * No kernel runs, so every comparison finds no mismatch. Time is a counter, and it has a real GPU's traps:
 *
 *   - a copy takes time by its size;
 *   - a kernel takes 100 us, but "chase" only 40 while its data is in L2, which only a flush of all of L2 ends;
 *   - after 0.5 s of rest, the clock needs 20 ms of work to rise;
 *   - a block of 3 threads faults, and the fault stays; one of 5 is refused;
 *   - blocks of 7, 8 and 9 threads take half the time, and under simulated-sanitizer each draws one tool's report;
 *   - a kernel with "faulty" in its name hangs in one warp and faults in 16, and one with "wide" is fastest in 8.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { L2_BYTES = 200 << 20, PAGE = 2 << 20, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_FOUND = 6, ILLEGAL_ADDRESS = 700, CDP_NOT_SUPPORTED = 811 };

static const struct { const char *name, *uuid; int byte, megahertz, milliwatts; } GPUS[] = {
    {"Simulated first", "GPU-aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa", 0xaa, 2000, 100000},
    {"Simulated second", "GPU-bbbbbbbb-bbbb-bbbb-bbbb-bbbbbbbbbbbb", 0xbb, 1100, 222000},
    {"Simulated third", "GPU-cccccccc-cccc-cccc-cccc-cccccccccccc", 0xcc, 2000, 100000},
};

static double now_us, ramp_left_us, last_work_s;
static int cached, fault, opened_ordinal;
typedef struct { int count; struct { const char* kernel; int threads; } launches[256]; } Graph;
static Graph* captured;

static int visible(void) { return atoi(getenv("CUDA_VISIBLE_DEVICES")); }

static int work(double us) {
    struct timespec wall;
    clock_gettime(CLOCK_MONOTONIC, &wall);
    if (wall.tv_sec + wall.tv_nsec / 1e9 - last_work_s > 0.55) ramp_left_us = 20000;
    last_work_s = wall.tv_sec + wall.tv_nsec / 1e9;
    now_us += us * (1 + ramp_left_us / 20000);
    ramp_left_us = us < ramp_left_us ? ramp_left_us - us : 0;
    return fault;
}

static void report(const char* tool, const char* text) {
    if (!getenv("SIMULATED_TOOL") || strcmp(getenv("SIMULATED_TOOL"), tool)) return;
    FILE* log = fopen(getenv("SIMULATED_LOG"), "a");
    fprintf(log, "========= %s\n========= \n", text);
    fclose(log);
}

/* A kernel that is named traced_N has N parameters. An address is shown as its place within a page. */
static void trace_launch(const char* kernel, int gx, int gy, int threads, int shared, uint64_t** arguments) {
    FILE* file = fopen(getenv("SIMULATED_TRACE"), "a");
    fprintf(file, "%s grid %d,%d block %d shared %d:", kernel, gx, gy, threads, shared);
    for (int i = 0; i < atoi(kernel + strlen("traced_")); i++) {
        const uint64_t value = *arguments[i];
        fprintf(file, value >> 44 == 7 ? " @%ld" : " %ld", value >> 44 == 7 ? value % 4096 : value);
    }
    fputs("\n", file), fclose(file);
}

int cuLaunchKernel(const char* kernel, int gx, int gy, int gz, int threads, int by, int bz, int shared, void* stream,
                   uint64_t** arguments) {
    if (threads == 5) return CDP_NOT_SUPPORTED;
    if (stream) return captured->launches[captured->count].kernel = kernel, captured->launches[captured->count++].threads = threads, fault;
    if (arguments && !strncmp(kernel, "traced_", 7)) trace_launch(kernel, gx, gy, threads, shared, arguments);
    if (threads == 3 || (threads == 512 && strstr(kernel, "faulty"))) fault = ILLEGAL_ADDRESS;
    if (threads == 7) report("racecheck", "Error: Race reported between Write access at k+0x10\n=========     and Read access at k+0x20 [9 hazards]");
    if (threads == 8) report("memcheck", "Invalid __global__ read of size 4 bytes\n=========     at k+0x30");
    if (threads == 9) report("synccheck", "Barrier error detected. Divergent thread(s) in block.");
    if (threads == 32 && strstr(kernel, "faulty")) pause();
    if (threads == 256 && strstr(kernel, "wide")) return work(50);
    if (threads >= 7 && threads <= 9) return work(50);
    if (!strcmp(kernel, "flush")) {
        cached &= *arguments[1] < L2_BYTES;
        return work(10);
    }
    const int was_cached = cached;
    cached |= strcmp(kernel, "gate") != 0 && strcmp(kernel, "spin") != 0;
    return work(!strcmp(kernel, "spin") ? 1000 : strstr(kernel, "empty") ? 0 : strstr(kernel, "chase") && was_cached ? 40 : 100);
}

int cuLaunchCooperativeKernel(void) { return work(100); }

int cuStreamCreate(void** stream) { return *stream = &fault, fault; }
int cuStreamDestroy_v2(void) { return fault; }
int cuStreamBeginCapture_v2(void* stream) { return captured = calloc(1, sizeof *captured), stream ? fault : INVALID_VALUE; }
int cuStreamEndCapture(void* stream, Graph** graph) { return *graph = captured, fault; }
int cuGraphInstantiateWithFlags(Graph** ready, Graph* graph) { return *ready = graph, fault; }
int cuGraphDestroy(void) { return fault; }
int cuGraphUpload(void) { return fault; }
int cuGraphExecDestroy(Graph* ready) { return free(ready), fault; }
int cuGraphLaunch(Graph* ready) {
    for (int i = 0; i < ready->count; i++) cuLaunchKernel(ready->launches[i].kernel, 1, 1, 1, ready->launches[i].threads, 1, 1, 0, 0, 0);
    return fault;
}

int cuDeviceGetAttribute(int* value, int attribute) {
    /* By their numbers in cuda.h: the grid, the clock rate, multiprocessors, L2, threads on each, the capability,
     * shared memory, whether memory can be mapped by hand, and MPS. */
    switch (attribute) {
        case 5: *value = INT32_MAX; break;
        case 13: *value = 2000000; break;
        case 16: *value = 4; break;
        case 38: *value = L2_BYTES; break;
        case 39: *value = 2048; break;
        case 75: *value = 9; break;
        case 76: *value = 0; break;
        case 97: *value = 227 << 10; break;
        case 102: *value = 1; break;
        case 133: *value = 0; break;
        default: *value = 1024;
    }
    return 0;
}

int cuInit(void) { return 0; }
int cuDriverGetVersion(int* version) { return *version = 13000, 0; }
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char* name) { return strcpy(name, GPUS[visible()].name), 0; }
int cuDeviceGetUuid(char* uuid) { return memset(uuid, GPUS[visible()].byte, 16), 0; }
int cuDevicePrimaryCtxRetain(void** context, int ordinal) { return opened_ordinal = ordinal, *context = &fault, 0; }
int cuCtxSetCurrent(void) { return 0; }
int cuGetErrorName(int error, const char** name) { return *name = error == ILLEGAL_ADDRESS ? "ILLEGAL" : "CDP", 0; }
int cuGetErrorString(int error, const char** meaning) { return *meaning = "simulated", 0; }
int cuStreamSynchronize(void) { return fault; }
int cuCtxSynchronize(void) { return fault; }

int cuModuleLoadData(void** module) { return *module = &fault, fault; }
int cuModuleUnload(void) { return fault; }
int cuModuleGetFunction(char** kernel, void* module, const char* name) { return *kernel = strdup(name), fault; }
int cuModuleGetGlobal_v2(void** address) { return *address = calloc(1, 4096), fault; }
int cuFuncGetAttribute(int* value, int attribute) { return *value = attribute == 0 ? 1024 : 0, fault; }
int cuFuncSetAttribute(void) { return fault; }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks) { return *blocks = 1, fault; }

int cuMemGetInfo_v2(size_t* free, size_t* total) { return *free = *total = 16UL << 30, fault; }
int cuMemAlloc_v2(void** address, size_t bytes) {
    *address = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return fault;
}
int cuMemFree_v2(void) { return fault; }
int cuMemHostAlloc(void** address, size_t bytes) { return cuMemAlloc_v2(address, bytes); }
int cuMemHostGetDevicePointer_v2(void** mapped, void* host) { return *mapped = host, fault; }
int cuMemsetD8Async(void* to, unsigned char value, size_t bytes) { return memset(to, value, bytes > 65536 ? 0 : bytes), fault; }
int cuMemcpyHtoD_v2(void) { return fault; }
int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) { return memcpy(to, from, bytes), fault; }
int cuMemcpyDtoDAsync_v2(void* to, const void* from, size_t bytes) { return work(bytes / 1e6); }

/* Mapping by hand, with the driver's demands on each argument. Only one range is ever being set up at a time. */
static char *reserved, *mapped;
static size_t reserved_bytes, created_bytes;
static int demand(int holds) { return holds ? fault : INVALID_VALUE; }
static int on_device(const int* kind) { return !memcmp(kind, (int[8]){1, 0, 1, opened_ordinal}, 8 * sizeof *kind); }

int cuMemGetAllocationGranularity(size_t* page, const int* kind) { return *page = PAGE, demand(on_device(kind)); }
int cuMemCreate(uint64_t* memory, size_t bytes, const int* kind) {
    if (bytes > 16UL << 30) return OUT_OF_MEMORY;
    return *memory = created_bytes = bytes, demand(on_device(kind) && bytes % PAGE == 0);
}
int cuMemAddressReserve(char** range, size_t bytes, size_t alignment, void* wanted) {
    *range = reserved = mmap(0, reserved_bytes = bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return demand(bytes % PAGE == 0 && !wanted);
}
int cuMemMap(char* address, size_t bytes, size_t offset, uint64_t memory) {
    mapped = address;
    return demand(address > reserved && address + bytes < reserved + reserved_bytes && memory == created_bytes);
}
int cuMemRelease(uint64_t memory) { return demand(memory == created_bytes); }
int cuMemSetAccess(char* address, size_t bytes, const int* access) {
    return demand(address == mapped && access[0] == 1 && access[2] == 3 && !mprotect(address, bytes, PROT_READ | PROT_WRITE));
}
int cuMemUnmap(char* address, size_t bytes) { return demand(address && !mprotect(address, bytes, PROT_NONE)); }
int cuMemAddressFree(char* range, size_t bytes) { return demand(range && !munmap(range, bytes)); }

int cuEventCreate(double** event) { return *event = calloc(1, sizeof **event), fault; }
int cuEventRecord(double* event) { return *event = now_us += 2, fault; }
int cuEventSynchronize(void) { return fault; }
int cuEventElapsedTime(float* ms, double* start, double* end) { return *ms = (*end - *start) / 1e3, fault; }

/* NVML sees every GPU, whatever CUDA_VISIBLE_DEVICES says. Only it sees the third, which is in slices and has three processes. */
enum { SLICED = 2, INSUFFICIENT_SIZE = 7 };
int nvmlInit_v2(void) { return 0; }
int nvmlSystemGetDriverVersion(char* version) { return strcpy(version, "999.1"), 0; }
int nvmlDeviceGetHandleByUUID(const char* uuid, long* gpu) {
    for (*gpu = 0; *gpu <= SLICED; ++*gpu)
        if (!strcmp(uuid, GPUS[*gpu].uuid)) return 0;
    return NOT_FOUND;
}
int nvmlDeviceGetClockInfo(long gpu, int clock, int* megahertz) { return *megahertz = GPUS[gpu].megahertz, 0; }
int nvmlDeviceGetPowerUsage(long gpu, int* milliwatts) { return *milliwatts = GPUS[gpu].milliwatts, 0; }
int nvmlDeviceGetTemperature(long gpu, int sensor, int* celsius) { return *celsius = 50, 0; }
int nvmlDeviceGetCurrentClocksThrottleReasons(void) { return 0; }
int nvmlDeviceGetMigMode(long gpu, int* current, int* pending) { return *current = *pending = gpu == SLICED, 0; }
int nvmlDeviceGetComputeRunningProcesses_v3(long gpu, int* count) { return gpu == SLICED ? *count = 3, INSUFFICIENT_SIZE : 0; }
/* This counter follows the host's clock, in steps of 10 ms. */
int nvmlDeviceGetTotalEnergyConsumption(long gpu, uint64_t* millijoules) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return *millijoules = (100 * now.tv_sec + now.tv_nsec / 10000000) * GPUS[gpu].milliwatts / 100, 0;
}
