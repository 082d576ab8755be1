// Prints the BLOCK that is chosen at run time for each pair of arguments: an architecture and a size.
#include <cstdio>
#include <cstdlib>

#define BLOCK "a macro of the application's"
#include "tuned.h"
#include "tuned.h"
static_assert(sizeof(BLOCK) > 20, "the header left it alone");
#undef BLOCK

namespace tuned = warptune::saxpy;

int main(int count, char** words) {
    for (int i = 1; i < count; i += 2) {
        printf("%d\n", tuned::dispatch(strtol(words[i], nullptr, 0), atof(words[i + 1]), [](auto chosen) {
            constexpr int block = decltype(chosen)::config().BLOCK;
            return block;
        }));
    }
}
