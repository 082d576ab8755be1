// Compiles only if macros and constexpr both choose for the architecture that is being compiled for.
#define WARPTUNE_MACROS
#define WARPTUNE_SIZE_n 1000
#include "tuned.h"

#ifdef __CUDA_ARCH__
#if BLOCK != (__CUDA_ARCH__ == 800 ? 64 : 256)
#error wrong macro
#endif
#endif
constexpr int by_macro = BLOCK;
#undef BLOCK

__global__ void __launch_bounds__(by_macro) kernel(int* out, int n) {
    constexpr auto config = warptune::saxpy::select(warptune::saxpy::compiled_arch, 1000);
    static_assert(config.BLOCK == by_macro, "wrong constant");
    *out = warptune::saxpy::select(90, n).BLOCK;
}
