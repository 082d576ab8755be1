/*
 * simulated-gpu.c on a host of up to ten GPUs. SIMULATED_HOST has a letter for each, and CUDA_VISIBLE_DEVICES, unless it
 * is empty, has the digit of the only one that CUDA sees. A GPU's UUID repeats the byte 0x10 plus its place.
 *
 *   h  sm_90
 *   a  sm_89, rated at 2520 MHz. It runs at 2700 under its power cap, and NVML's highest clock for it is 3105
 *   t  the same card, held at 2300 MHz by its power cap
 *   o  sm_35, which no supported NVRTC compiles for
 *   x  an h that another process has in exclusive mode
 *   b  an h that gives error 999 for every kernel
 *   m  an h under MPS
 *   s  a MIG slice of the host's first GPU. Its own UUID repeats 0x50 plus its place
 *   u  the same, but its name does not say that it is a slice
 *
 * A block of 11 threads always gives error 999, one of 13 only until the file SIMULATED_ONCE exists, and one of 17 is
 * stopped by a display's watchdog.
 */
#define cuLaunchKernel launch_any
#define cuDeviceGetAttribute attribute_of_any
#define cuDevicePrimaryCtxRetain open_any
#define cuDeviceGetCount unused_count
#define cuDeviceGetName unused_name
#define cuDeviceGetUuid unused_uuid
#define cuGetErrorName unused_error_name
#define nvmlDeviceGetHandleByUUID unused_handle
#define nvmlDeviceGetClockInfo unused_clock
#define nvmlDeviceGetMigMode unused_mode
#define nvmlDeviceGetCurrentClocksThrottleReasons unused_reasons
#include "simulated-gpu.c"
#undef cuLaunchKernel
#undef cuDeviceGetAttribute
#undef cuDevicePrimaryCtxRetain
#undef cuDeviceGetCount
#undef cuDeviceGetName
#undef cuDeviceGetUuid
#undef cuGetErrorName
#undef nvmlDeviceGetHandleByUUID
#undef nvmlDeviceGetClockInfo
#undef nvmlDeviceGetMigMode
#undef nvmlDeviceGetCurrentClocksThrottleReasons
#include <fcntl.h>

enum { DEVICE_UNAVAILABLE = 46, LAUNCH_TIMEOUT = 702, UNKNOWN = 999, POWER_CAP = 4 };

static int confined(void) { return getenv("CUDA_VISIBLE_DEVICES") && *getenv("CUDA_VISIBLE_DEVICES"); }
static int place(int ordinal) { return confined() ? visible() : ordinal; }
static int is(int ordinal, const char* letters) { return !!strchr(letters, getenv("SIMULATED_HOST")[place(ordinal)]); }

int cuDeviceGetCount(int* count) { return *count = confined() ? 1 : strlen(getenv("SIMULATED_HOST")), 0; }
int cuDeviceGetUuid(char* uuid, int gpu) { return memset(uuid, 0x10 + (is(gpu, "su") ? 0 : place(gpu)), 16), 0; }
int cuDeviceGetUuid_v2(char* uuid, int gpu) { return memset(uuid, (is(gpu, "su") ? 0x50 : 0x10) + place(gpu), 16), 0; }
int cuDevicePrimaryCtxRetain(void** context, int gpu) { return is(gpu, "x") ? DEVICE_UNAVAILABLE : open_any(context, gpu); }

int cuDeviceGetName(char* name, int length, int gpu) {
    const char* model = is(gpu, "at") ? "Ada" : is(gpu, "o") ? "Kepler" : is(gpu, "s") ? "Hopper MIG 1g.10gb" : "Hopper";
    return snprintf(name, length, "Simulated %s", model), 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int gpu) {
    switch (attribute) {
        case 13: return *value = is(gpu, "at") ? 2520000 : 2000000, 0;
        case 75: return *value = is(gpu, "at") ? 8 : is(gpu, "o") ? 3 : 9, 0;
        case 76: return *value = is(gpu, "at") ? 9 : is(gpu, "o") ? 5 : 0, 0;
        case 133: return *value = is(gpu, "m"), 0;
        default: return attribute_of_any(value, attribute);
    }
}

int cuGetErrorName(int error, const char** name) {
    static char text[16];
    return snprintf(text, sizeof text, "ERROR_%d", error), *name = text, 0;
}

int cuLaunchKernel(const char* kernel, int gx, int gy, int gz, int threads, int by, int bz, int shared, void* stream,
                   uint64_t** arguments) {
    if (is(opened_ordinal, "b") || threads == 11) fault = UNKNOWN;
    if (threads == 13 && open(getenv("SIMULATED_ONCE"), O_CREAT | O_EXCL, 0600) >= 0) fault = UNKNOWN;
    if (threads == 17) fault = LAUNCH_TIMEOUT;
    return launch_any(kernel, gx, gy, gz, threads, by, bz, shared, stream, arguments);
}

/* Every handle is that of simulated-gpu.c's first GPU. Only the place of the last one asked for tells them apart. */
static char sensed;

int nvmlDeviceGetHandleByUUID(const char* uuid, long* gpu) {
    if (strncmp(uuid, "GPU-1", 5) && strncmp(uuid, "MIG-5", 5)) return NOT_FOUND;
    return sensed = getenv("SIMULATED_HOST")[uuid[5] - '0'], *gpu = 0, 0;
}
int nvmlDeviceGetClockInfo(long gpu, int clock, int* megahertz) { return *megahertz = sensed == 'a' ? 2700 : sensed == 't' ? 2300 : 2000, 0; }
int nvmlDeviceGetMigMode(long gpu, int* current, int* pending) { return *current = *pending = !!strpbrk(getenv("SIMULATED_HOST"), "su"), 0; }
int nvmlDeviceGetMaxClockInfo(long gpu, int clock, int* megahertz) { return *megahertz = strchr("at", sensed) ? 3105 : 2000, 0; }
int nvmlDeviceGetCurrentClocksThrottleReasons(long gpu, uint64_t* reasons) { return *reasons = strchr("at", sensed) ? POWER_CAP : 0, 0; }
