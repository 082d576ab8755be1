// The toolkit's adds only pointers to host functions.
#include "cuda.h"
