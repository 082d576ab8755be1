// Sums `in` by way of a share for each of `parts`, kept in scratch memory.
// It also writes out what it was passed, and goes wrong as FAULT says.
typedef struct {
    char tag;
    float4 weights;
    short count;
    double factors[2];
} Task;

__kernel void passing(__global int* sum, __global float* echo, __global const int* in, Task task, int2 offset, int parts) {
    __global int* shares = sum + 1;
    for (int part = 0; part < parts; part++) shares[part] = 0;
    for (int i = 0; i < task.count; i++) shares[i % parts] += in[i];
    *sum = 0;
    for (int part = 0; part < parts; part++) *sum += shares[part];

#if FAULT_passed_plain
    const float passed[] = {7, 0.5f, 4, 1000, -2.25f, 3, -4};
#else
    const float passed[] = {task.tag, task.weights.x, task.weights.w, task.count, task.factors[1], offset.x, offset.y};
#endif
    for (int i = 0; i < 7; i++) echo[i] = passed[i];

#if FAULT_wrong_result_past_scratch
    shares[parts] = 0;
#elif FAULT_wrong_result_answer_in_scratch
    *sum += 1;
#endif
}
