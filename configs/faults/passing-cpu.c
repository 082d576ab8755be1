/* Sums `in` by way of a share for each of `parts`, kept in scratch memory.
   It also writes out what it was passed, and goes wrong as FAULT says. */
typedef struct __attribute__((aligned(16))) { float x, y, z, w; } float4;
typedef struct __attribute__((aligned(8))) { int x, y; } int2;

struct span {
    const int* values;
    short count;
};

struct task {
    char tag;
    float4 weights;
    struct span in;
    double factors[2];
    unsigned* runs;
    float* echo;
};

void passing(int* sum, struct task task, int2 offset, int parts) {
    int* shares = sum + 1;
    for (int part = 0; part < parts; part++) shares[part] = 0;
    for (int i = 0; i < task.in.count; i++) shares[i % parts] += task.in.values[i];
    *sum = (*task.runs)++;
    for (int part = 0; part < parts; part++) *sum += shares[part];

#if FAULT_passed_plain
    const float echo[] = {7, 0.5f, 4, 1000, -2.25f, 3, -4};
#else
    const float echo[] = {task.tag, task.weights.x, task.weights.w, task.in.count, task.factors[1], offset.x, offset.y};
#endif
    for (int i = 0; i < 7; i++) task.echo[i] = echo[i];

#if FAULT_wrong_result_past_scratch
    shares[parts] = 0;
#elif FAULT_wrong_result_answer_in_scratch
    *sum += 1;
#endif
}
