// Prints a word that is full of C++, from a header whose names are keywords, macros and no identifiers.
#include <cerrno>
#include <cstdio>

#define WARPTUNE_MACROS
#include "tuned.h"

#if !PLACE_shared || class_ != 1 || unix_ != 4 || a_b != 2 || a_b_ != 3
#error wrong macros
#endif
const char* by_macro = WORD;
#undef WORD
#undef PLACE

int main() {
    constexpr auto config = warptune::p2_linux::select(warptune::p2_linux::arch_unknown);
    static_assert(warptune::p2_linux::is(config.PLACE, "shared") && !warptune::p2_linux::is(config.PLACE, "share"), "");
    printf("%s|%s", config.WORD, by_macro);
}
