// Goes before a kernel for nvcc, whose host preprocessor would not expand the count of an unroll pragma.
#define WARPTUNE_PRAGMA(words) _Pragma(#words)
#define WARPTUNE_UNROLL(count) WARPTUNE_PRAGMA(unroll(count))
