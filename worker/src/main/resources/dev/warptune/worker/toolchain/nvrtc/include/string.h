// NVRTC itself declares the functions that device code can call.
#pragma once
#include "stddef.h"

namespace std {
using ::memcpy; using ::memset;
}
