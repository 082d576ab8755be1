// Doubles `in` from a host function, which goes wrong as FAULT says.
#include <cstdlib>
#include <stdexcept>

__global__ void twice(float* out, const float* in, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
#if FAULT_wrong_result_unjoined_stream
    for (long long start = clock64(); clock64() - start < 20000;) {}
#endif
    if (i < n) out[i] = 2 * in[i];
#if FAULT_wrong_result_past_the_end
    if (i == n) out[i] = 0;
#elif FAULT_crashed_kernel
    __trap();
#endif
}

extern "C" int launch(float* out, const float* in, int n, cudaStream_t stream) {
#if FAULT_wrong_result_other_stream || FAULT_wrong_result_unjoined_stream || FAULT_passed_joined_stream
    static cudaStream_t side;
    static cudaEvent_t event;
    if (!side) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking), cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
#endif

#if FAULT_wrong_result_other_stream
    twice<<<n / 128 + 1, 128, 0, side>>>(out, in, n);
#elif FAULT_passed_joined_stream
    cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event);
    twice<<<n / 128 + 1, 128, 0, side>>>(out, in, n);
    cudaEventRecord(event, side), cudaStreamWaitEvent(stream, event);
#elif FAULT_wrong_result_unjoined_stream
    cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event);
    twice<<<n / 128 + 1, 128, 0, side>>>(out, in, n);
#elif FAULT_launch_error_refused_launch
    twice<<<1, 4096, 0, stream>>>(out, in, n);
#else
    twice<<<n / 128 + 1, 128, 0, stream>>>(out, in, n);
#endif

#if FAULT_passed_synchronising
    cudaStreamSynchronize(stream);
#elif FAULT_launch_error_status
    return 7;
#elif FAULT_launch_error_exception
    throw std::runtime_error("no tile fits");
#elif FAULT_crashed_on_the_host
    *(volatile int*)nullptr = 0;
#elif FAULT_crashed_exit
    std::exit(0);
#elif FAULT_timed_out_on_the_host
    for (volatile bool spin = true; spin;) {}
#endif
    return 0;
}
