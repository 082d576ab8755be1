// Sums `in` in one launch: each block leaves its share in scratch memory, and the last to finish adds them up.
// It also writes out what it was passed and how it was launched, and goes wrong as FAULT says.
struct Span {
    const int* values;
    short count;
};

struct Task {
    char tag;
    float4 weights;
    Span in;
    double factors[2];
    unsigned* finished;
    float* echo;
};

extern "C" __global__ void
#if FAULT_passed_cluster_in_source && __CUDA_ARCH__ >= 900
__cluster_dims__(2, 1, 1)
#endif
passing(int* sum, Task task, int2 offset, int blocks, int cluster) {
    if (threadIdx.x != 0) return;
    int share = 0;
    for (int i = blockIdx.x; i < task.in.count; i += gridDim.x) share += task.in.values[i];
    volatile int* shares = sum + 1;
    shares[blockIdx.x] = share;
    __threadfence();
    const bool last = atomicAdd(task.finished, 1) == gridDim.x - 1;
#if FAULT_passed_cooperative
    while (atomicAdd(task.finished, 0) < gridDim.x) {}  // Ends only if every block is resident.
#endif
    if (!last) return;

    *sum = 0;
    for (int block = 0; block < gridDim.x; block++) *sum += shares[block];
    unsigned launched = 1;
#if __CUDA_ARCH__ >= 900
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(launched));
#endif
#if FAULT_passed_plain
    const float echo[] = {7, 0.5f, 4, 1000, -2.25f, 3, -4, 1, 1};
#else
    const float echo[] = {
        float(task.tag), task.weights.x,  task.weights.w,             float(task.in.count),      float(task.factors[1]),
        float(offset.x), float(offset.y), float(blocks == gridDim.x), float(cluster == launched)};
#endif
    for (int i = 0; i < 9; i++) task.echo[i] = echo[i];

#if FAULT_wrong_result_past_scratch
    shares[gridDim.x] = 0;
#elif FAULT_wrong_result_answer_in_scratch
    *sum += 1;
#endif
}
