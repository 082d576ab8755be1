// Finds what moves a short kernel's time. It takes samples as CudaTimer does, changes one thing at a time, and prints
// the range of the times between the two events. Run it several times to see what differs between processes.
//
//   nvcc -cubin -arch=native -I worker/src/main/resources/dev/warptune/worker/pipeline \
//     worker/src/main/resources/dev/warptune/worker/cuda/harness.cu
//   nvcc -cubin -arch=native configs/traps/rms.cu
//   nvcc bench/gpu/kernels/placement.cpp -lcuda -o placement && ./placement harness.cubin rms.cubin
#include <cuda.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

#define CHECK(call)                                              \
    if (CUresult status = (call)) {                              \
        fprintf(stderr, "%s failed with %d\n", #call, status);   \
        exit(1);                                                 \
    }

constexpr size_t ROW_BYTES = 8192, ARRAY_STRIDE = 32768, PLACEMENT_BYTES = 256 << 10, FAR_BYTES = 34 << 20;
constexpr int ROUNDS = 20;
constexpr uint64_t GATE_CYCLES = 100000000, EPSILON_BITS = 0x358637bd;

// All that a sample uses. With no kernel, it times two bare events.
struct Setup {
    CUfunction kernel;
    CUdeviceptr arrays, flushed;
    CUevent start, end;
    bool cold;
};

static CUfunction gate, flush;
static volatile uint64_t* opened;
static CUdeviceptr opened_on_device;
static size_t flush_bytes;

static CUfunction load(const char* cubin, const char* name) {
    CUmodule module;
    CUfunction function;
    CHECK(cuModuleLoad(&module, cubin));
    CHECK(cuModuleGetFunction(&function, module, name));
    return function;
}

static CUdeviceptr zeros(size_t bytes) {
    CUdeviceptr address;
    CHECK(cuMemAlloc(&address, bytes));
    CHECK(cuMemsetD8Async(address, 0, bytes, 0));
    return address;
}

static CUevent event() {
    CUevent made;
    CHECK(cuEventCreate(&made, CU_EVENT_DEFAULT));
    return made;
}

static void launch(CUfunction kernel, int blocks, int threads, std::vector<uint64_t> values) {
    std::vector<void*> pointers;
    for (uint64_t& value : values) pointers.push_back(&value);
    CHECK(cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, 0, pointers.data(), nullptr));
}

static void run(const Setup& setup) {
    const CUdeviceptr out = setup.arrays;
    if (setup.kernel) {
        launch(setup.kernel, 1, 256, {out, out + ARRAY_STRIDE, out + 2 * ARRAY_STRIDE, out + 3 * ARRAY_STRIDE, EPSILON_BITS});
    }
}

static double sample_us(const Setup& setup) {
    CHECK(cuMemsetD8Async(setup.arrays, 0, ROW_BYTES, 0));
    if (setup.cold) launch(flush, 1024, 256, {setup.flushed, flush_bytes});
    const uint64_t ticket = *opened + 1;
    launch(gate, 1, 1, {opened_on_device, ticket, GATE_CYCLES});
    CHECK(cuEventRecord(setup.start, 0));
    run(setup);
    CHECK(cuEventRecord(setup.end, 0));
    *opened = ticket;
    float milliseconds;
    CHECK(cuEventSynchronize(setup.end));
    CHECK(cuEventElapsedTime(&milliseconds, setup.start, setup.end));
    return milliseconds * 1e3;
}

// Times several changed copies of a setup in turns. A copy's time is the mean of its samples but the slowest tenth.
static void vary(const char* what, Setup usual, int count, std::function<void(Setup&)> change) {
    std::vector<Setup> setups(count, usual);
    std::vector<std::vector<double>> samples(count);
    for (Setup& setup : setups) change(setup), run(setup);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) samples[i].push_back(sample_us(setups[i]));
    }
    std::vector<double> times;
    for (std::vector<double>& taken : samples) {
        const int kept = ROUNDS * 9 / 10;
        std::sort(taken.begin(), taken.end());
        times.push_back(std::accumulate(taken.begin(), taken.begin() + kept, 0.0) / kept);
    }
    std::sort(times.begin(), times.end());
    printf("%-24s least %.2f  median %.2f  most %.2f us\n", what, times.front(), times[count / 2], times.back());
}

int main(int count, char** words) {
    if (count != 3) return fprintf(stderr, "usage: placement harness.cubin rms.cubin\n"), 2;
    CUcontext context;
    int l2_bytes;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuDeviceGetAttribute(&l2_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 0));
    CHECK(cuMemHostAlloc((void**)&opened, sizeof *opened, CU_MEMHOSTALLOC_DEVICEMAP));
    CHECK(cuMemHostGetDevicePointer(&opened_on_device, (void*)opened, 0));
    *opened = 0;
    flush_bytes = 2 * (size_t)l2_bytes;
    gate = load(words[1], "gate");
    flush = load(words[1], "flush");
    // This brings the clock up.
    launch(load(words[1], "spin"), 1024, 256, {100000000});

    const Setup cold = {load(words[2], "add_rmsnorm"), zeros(PLACEMENT_BYTES), zeros(flush_bytes), event(), event(), true};
    Setup warm = cold;
    warm.cold = false;
    const auto move_arrays = [](Setup& setup) { setup.arrays = zeros(PLACEMENT_BYTES); };
    vary("bare events", warm, 8, [](Setup& setup) { setup.kernel = nullptr; });
    vary("bare events, flushed", cold, 8, [](Setup& setup) { setup.kernel = nullptr; });
    vary("nothing changed", cold, 64, [](Setup&) {});
    vary("other events", cold, 64, [](Setup& setup) { setup.start = event(), setup.end = event(); });
    vary("code loaded again", cold, 64, [&](Setup& setup) { setup.kernel = load(words[2], "add_rmsnorm"); });
    vary("other arrays", cold, 64, move_arrays);
    const auto move_far = [](Setup& setup) { setup.arrays = zeros(FAR_BYTES); };
    vary("other pages", cold, 64, move_far);
    vary("other pages, warm", warm, 64, move_far);
    vary("other flush buffer", cold, 16, [](Setup& setup) { setup.flushed = zeros(flush_bytes); });
}
