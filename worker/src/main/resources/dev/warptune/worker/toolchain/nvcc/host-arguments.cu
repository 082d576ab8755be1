// Goes after a source with host functions. Calling them from C++ lets the compiler check and convert the arguments.
#line 1 "warptune-call"
namespace warptune_host {
// Becomes any type of this size, such as a struct, a half or a CUtensorMap.
template <unsigned warptune_size> struct warptune_bytes {
    const char* warptune_from;
    template <class warptune_t> operator warptune_t() const {
        static_assert(sizeof(warptune_t) == warptune_size, "an argument and its parameter differ in size");
        alignas(warptune_t) char warptune_raw[sizeof(warptune_t)];
        __builtin_memcpy(warptune_raw, warptune_from, warptune_size);
        return *reinterpret_cast<warptune_t*>(warptune_raw);
    }
};

// Becomes any pointer but a stream, so that an argument too many is an error.
struct warptune_pointer {
    void* warptune_address;
    template <class warptune_t> operator warptune_t*() const { return static_cast<warptune_t*>(warptune_address); }
    operator cudaStream_t() const = delete;
};

// As a parameter, these have their value and not just their bits, and so convert as numbers do.
template <class warptune_t> warptune_t warptune_read(const char* warptune_from, warptune_t*) {
    return warptune_bytes<sizeof(warptune_t)>{warptune_from};
}
template <unsigned warptune_size> warptune_bytes<warptune_size> warptune_read(const char* warptune_from, warptune_bytes<warptune_size>*) {
    return {warptune_from};
}

// A function may return nothing, or a status: an integer or enum that is 0 for success, or a bool that is true.
struct warptune_status {
    long long warptune_code;
};
inline warptune_status operator,(bool warptune_good, warptune_status) { return {!warptune_good}; }
template <class warptune_t> warptune_status operator,(warptune_t warptune_code, warptune_status) {
    return {static_cast<long long>(warptune_code)};
}

// Null for success. A launch that the runtime refuses only leaves an error behind, which is picked up here.
template <class warptune_t> const char* warptune_attempt(warptune_t warptune_call) {
    static char warptune_message[512];
    (void)cudaGetLastError();
    try {
        const long long warptune_code = warptune_call().warptune_code;
        const cudaError_t warptune_error = cudaGetLastError();
        if (warptune_error != cudaSuccess) {
            __builtin_snprintf(warptune_message, sizeof warptune_message, "left a CUDA error: %s (%s)",
                               cudaGetErrorString(warptune_error), cudaGetErrorName(warptune_error));
        } else if (warptune_code != 0) {
            __builtin_snprintf(warptune_message, sizeof warptune_message, "returned the status %lld", warptune_code);
        } else {
            return nullptr;
        }
    } catch (const std::exception& warptune_thrown) {
        __builtin_snprintf(warptune_message, sizeof warptune_message, "threw an exception: %s", warptune_thrown.what());
    } catch (...) {
        return "threw an exception";
    }
    return warptune_message;
}
}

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
typedef warptune_host::warptune_bytes<2> warptune_float16, warptune_bfloat16;
typedef warptune_host::warptune_bytes<1> warptune_float8_e4m3, warptune_float8_e5m2;

// The values lie in words of eight bytes, and each starts a new one.
#define WARPTUNE_SCALAR(index, type) warptune_host::warptune_read(warptune_values + 8 * (index), (type*)0)
#define WARPTUNE_ARRAY(index) warptune_host::warptune_pointer{*(void* const*)(warptune_values + 8 * (index))}
#define WARPTUNE_BYTES(index, size) warptune_host::warptune_bytes<size>{warptune_values + 8 * (index)}
#define WARPTUNE_STRUCT(index, type, size, alignment) WARPTUNE_BYTES(index, size)
