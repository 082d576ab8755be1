/* Our own code in the CPU's process: memory, comparison, cache eviction and the timer. CpuDevice calls it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

typedef unsigned long long u64;
#define SHARED static inline
#define IN_ARRAY
#include "elements.h"

/* Address space around each allocation that cannot be touched, so that a far overrun faults instead of doing harm. */
#define FENCE (64ull << 20)

void* warptune_allocate(u64 bytes) {
    char* fenced = mmap(0, bytes + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fenced == MAP_FAILED) return 0;
    if (mprotect(fenced + FENCE, bytes, PROT_READ | PROT_WRITE) == 0) return fenced + FENCE;
    munmap(fenced, bytes + 2 * FENCE);
    return 0;
}

void warptune_free(char* address, u64 bytes) {
    munmap(address - FENCE, bytes + 2 * FENCE);
}

u64 warptune_capacity(void) {
    return (u64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

void warptune_copy(void* to, const void* from, u64 bytes) {
    memcpy(to, from, bytes);
}

void warptune_generate(void* array, u64 count, int kind, int width, int shape, u64 seed, u64 a, u64 b) {
    for (u64 i = 0; i < count; i++) store(array, i, width, drawn_from(shape, seed, i, kind, a, b));
}

u64 warptune_compare(const u64* actual, const u64* expected, u64 bytes, u64 from, u64 to, int kind, int width,
                     double rtol, double atol, int thorough) {
    Rule rule = {from, to, kind, width, rtol, atol};
    if (!thorough && memcmp(actual, expected, bytes) == 0) return NO_MISMATCH;
    for (u64 i = 0; i < bytes / 8; i++) {
        u64 at = thorough || actual[i] != expected[i] ? mismatch(actual[i], expected[i], 8 * i, &rule) : NO_MISMATCH;
        if (at != NO_MISMATCH) return at;
    }
    return NO_MISMATCH;
}

u64 warptune_checksum(const u64* words, u64 bytes) {
    u64 sum = 0;
    for (u64 i = 0; i < bytes / 8; i++) sum += scramble(words[i], i);
    return sum;
}

/* Line by line, which costs what the array's size does and not what the last-level cache's does. */
void warptune_evict(const char* array, u64 bytes) {
#if defined __x86_64__
    unsigned a, features = 0, c, d;
    __get_cpuid_count(7, 0, &a, &features, &c, &d);
    for (u64 at = 0; at < bytes; at += 64) {
        if (features & bit_CLFLUSHOPT) __asm__ volatile("clflushopt %0" : : "m"(array[at]) : "memory");
        else __asm__ volatile("clflush %0" : : "m"(array[at]) : "memory");
    }
    __asm__ volatile("mfence" : : : "memory");
#elif defined __aarch64__
    for (u64 at = 0; at < bytes; at += 64) __asm__ volatile("dc civac, %0" : : "r"(array + at) : "memory");
    __asm__ volatile("dsb ish" : : : "memory");
#else
#error "the C back end runs on x86-64 and AArch64"
#endif
}

/*
 * In nanoseconds. The calls are as in LibraryCall.java. A rounding or flush-to-zero mode that one variant sets must not
 * reach the next, or the JVM.
 */
long long warptune_time(const u64* calls, int first, int limit) {
    struct timespec start, end;
    for (int i = 0; i < first; i++) calls += 2 + calls[1];
    fesetenv(FE_DFL_ENV);
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = first; i < limit; i++, calls += 2 + calls[1]) ((void (*)(const char*))calls[0])((const char*)(calls + 2));
    clock_gettime(CLOCK_MONOTONIC, &end);
    fesetenv(FE_DFL_ENV);
    return (end.tv_sec - start.tv_sec) * 1000000000ll + (end.tv_nsec - start.tv_nsec);
}

/* OpenMP's threads outlive a call, so its library must stay when the variant that brought it in is unloaded. */
void warptune_keep_runtimes(void) {
    dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    dlopen("libomp.so.5", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
