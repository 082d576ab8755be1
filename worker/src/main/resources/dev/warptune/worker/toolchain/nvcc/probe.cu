// Shows that nvcc and its host compiler work.
__global__ void probe() {}
