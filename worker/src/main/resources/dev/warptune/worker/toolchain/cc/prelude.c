/* Goes before a C kernel, whose unroll pragmas have been turned into WARPTUNE_UNROLL so that their counts expand. */
#define WARPTUNE_PRAGMA(words) _Pragma(#words)
#define WARPTUNE_UNROLL(count) WARPTUNE_PRAGMA(GCC unroll count)
