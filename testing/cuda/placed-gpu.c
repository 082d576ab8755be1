/*
 * simulated-gpu.c with a short kernel whose time depends on where its array lies, as on a real GPU. It takes the
 * microseconds in its second argument, and by the order in which arrays were first seen 0.3, 0.1, 0 or 0.2 more.
 */
#define cuLaunchKernel launch_any
#include "simulated-gpu.c"
#undef cuLaunchKernel

int cuLaunchKernel(const char* kernel, int gx, int gy, int gz, int threads, int by, int bz, int shared, void* stream,
                   uint64_t** arguments) {
    static const double EXTRA_US[] = {0.3, 0.1, 0, 0.2};
    static uint64_t seen[1024];
    if (!strstr(kernel, "brief")) return launch_any(kernel, gx, gy, gz, threads, by, bz, shared, stream, arguments);
    int place = 0;
    while (place < 1023 && seen[place] && seen[place] != *arguments[0]) place++;
    seen[place] = *arguments[0];
    return work((int)*arguments[1] + EXTRA_US[place % 4]);
}
