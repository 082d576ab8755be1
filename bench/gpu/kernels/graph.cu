// Times the two launches of configs/split-k inside CUDA graphs, with no code of warptune's. It takes the config as
// macros and n and k as arguments, and prints JSON in microseconds.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "split-k.cu"

constexpr int REPEATS = 50, TRIALS = 21;
constexpr size_t FLUSHED_BYTES = 128 << 20;

__global__ void flush(const uint4* memory, unsigned* sink) {
    unsigned sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < FLUSHED_BYTES / 16; i += gridDim.x * blockDim.x) sum |= memory[i].x;
    if (sum) *sink = sum;
}

__global__ void fill(float* values, size_t count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) values[i] = __sinf(i % 1009);
}

// The median time of one repeat of `work` within a graph.
template <class Work> float in_graph(cudaStream_t stream, Work work) {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < REPEATS; i++) work();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph);
    cudaEvent_t start, end;
    cudaEventCreate(&start), cudaEventCreate(&end);
    std::vector<float> times(TRIALS);
    for (float& time : times) {
        cudaGraphLaunch(ready, stream);  // Keeps the GPU busy while the timed launch is queued.
        cudaEventRecord(start, stream), cudaGraphLaunch(ready, stream), cudaEventRecord(end, stream);
        cudaEventSynchronize(end), cudaEventElapsedTime(&time, start, end);
    }
    std::sort(times.begin(), times.end());
    return 1000 * times[TRIALS / 2] / REPEATS;
}

int main(int, char** arguments) {
    const int n = atoi(arguments[1]), k = atoi(arguments[2]);
    float *a, *b, *c, *parts;
    uint4* flushed;
    cudaMalloc(&a, 4ul * ROWS * k), cudaMalloc(&b, 4ul * k * n), cudaMalloc(&c, 4ul * ROWS * n);
    cudaMalloc(&parts, 4ul * SPLIT * ROWS * n), cudaMalloc(&flushed, FLUSHED_BYTES), cudaMemset(flushed, 0, FLUSHED_BYTES);
    fill<<<256, 256>>>(a, 1ul * ROWS * k), fill<<<256, 256>>>(b, 1ul * k * n);
    cudaStream_t stream;
    cudaStreamCreate(&stream);

    auto evict = [&] { flush<<<1056, 256, 0, stream>>>(flushed, (unsigned*)c); };
    auto operation = [&] {
        multiply<<<dim3((n + BLOCK * VEC - 1) / (BLOCK * VEC), SPLIT), BLOCK, 0, stream>>>(parts, a, b, n, k);
        add_parts<<<(ROWS * n + 127) / 128, 128, 0, stream>>>(c, parts, n);
    };
    const float cold = in_graph(stream, [&] { evict(), operation(); }) - in_graph(stream, evict);
    const float warm = in_graph(stream, operation);
    if (cudaError_t error = cudaGetLastError()) return fprintf(stderr, "%s\n", cudaGetErrorString(error)), 1;
    printf("{\"cold\": %f, \"warm\": %f}\n", cold, warm);
}
