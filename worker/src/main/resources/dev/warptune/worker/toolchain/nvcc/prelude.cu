// Goes before a kernel for nvcc, whose host preprocessor would not expand the count of an unroll pragma.
#define WARPTUNE_PRAGMA(words) _Pragma(#words)
#define WARPTUNE_UNROLL(count) WARPTUNE_PRAGMA(unroll(count))
// Puts a kernel's address in a variable, from which Nvcc.java reads the kernel's symbol.
#define WARPTUNE_ADDRESS(variable, ...) __device__ const void* variable = (const void*)__VA_ARGS__;
