// NVRTC itself declares size_t, ptrdiff_t and NULL.
#pragma once

#ifndef offsetof
#define offsetof(__type, __member) ((::size_t)__INTADDR__(&((__type*)0)->__member))
#endif

namespace std {
using ::size_t; using ::ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
}
