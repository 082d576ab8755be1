/* Goes after a C kernel. Calling it from C lets the compiler check the arguments and convert the scalars. */
#line 1 "warptune-call"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"

typedef __INT8_TYPE__ warptune_int8;
typedef __INT16_TYPE__ warptune_int16;
typedef __INT32_TYPE__ warptune_int32;
typedef __INT64_TYPE__ warptune_int64;
typedef __UINT8_TYPE__ warptune_uint8;
typedef __UINT16_TYPE__ warptune_uint16;
typedef __UINT32_TYPE__ warptune_uint32;
typedef __UINT64_TYPE__ warptune_uint64;
typedef float warptune_float32;
typedef double warptune_float64;
#ifdef __FLT16_MAX__
#define warptune_float16 _Float16
#else
#define warptune_float16 warptune_uint16
#endif
typedef __UINT16_TYPE__ warptune_bfloat16;
typedef __UINT8_TYPE__ warptune_float8_e4m3;
typedef __UINT8_TYPE__ warptune_float8_e5m2;

/* The values lie in words of eight bytes, and each starts a new one. */
#define WARPTUNE_SCALAR(index, type) (*(const type*)(warptune_values + 8 * (index)))
#define WARPTUNE_ARRAY(index) (*(void* const*)(warptune_values + 8 * (index)))
#define WARPTUNE_STRUCT(index, type, bytes, alignment)                                          \
    __extension__({                                                                             \
        _Static_assert(sizeof(type) == bytes && __alignof__(type) == alignment,                 \
                       "the fields given for " #type " take " #bytes " bytes aligned to " #alignment \
                       ", and the type does not");                                              \
        union { char raw[bytes]; type value; } warptune_struct;                                 \
        __builtin_memcpy(warptune_struct.raw, warptune_values + 8 * (index), bytes);            \
        warptune_struct.value;                                                                  \
    })

#define WARPTUNE_JOINED(a, b) a##b
#define WARPTUNE_POINTER(entry) WARPTUNE_JOINED(entry, _function)
