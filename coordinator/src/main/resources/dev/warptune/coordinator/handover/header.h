// The tuned configs of @name@, written by `warptune export --format header`. Export again rather than edit.
//
// An architecture is a number: 90 for sm_90, 0x90a for gfx90a. One that was not tuned gets the nearest one's config,
// and a size that was not tuned the nearest size's. If that config breaks a constraint there, or is wrong at some size,
// the next best stands in. Where none can, find() is -1, and select() and dispatch() stop the build or the program.

#undef WARPTUNE_FOR
#if defined(WARPTUNE_ARCH)
#define WARPTUNE_FOR (WARPTUNE_ARCH)
#elif defined(__CUDA_ARCH__)
#define WARPTUNE_FOR (__CUDA_ARCH__ / 10)
#else
#define WARPTUNE_FOR (@first@)
#endif

#if defined(__cplusplus) && !defined(WARPTUNE_INCLUDED_@name@)
#define WARPTUNE_INCLUDED_@name@

#if defined(__CUDACC__) || defined(__HIPCC__)
#define WARPTUNE_CONSTEXPR __host__ __device__ constexpr
#define WARPTUNE_INLINE __host__ __device__ inline
#else
#define WARPTUNE_CONSTEXPR constexpr
#define WARPTUNE_INLINE inline
#endif

// These names may be macros already. NVRTC cannot set a macro aside, so there this header goes before them.
#ifndef __CUDACC_RTC__
@hide@
#endif

namespace warptune {
namespace @name@ {

struct Config {
@fields@
};

// A config, with what it was tuned for and its time on the first of those devices.
struct Choice {
    Config config;
    int arch;
    const char* size;
    double time_us;
    const char* devices;
};

constexpr int count = @count@;

// In device code, the architecture that is being compiled for. WARPTUNE_ARCH overrides it.
constexpr int compiled_arch = WARPTUNE_FOR;
@others@

WARPTUNE_CONSTEXPR Choice choice(int index) {
    switch (index) {
@choices@
    }
}

// The tuned architecture that stands for this one; 0 if none of its maker's was tuned.
WARPTUNE_CONSTEXPR int nearest_arch(int arch) {
@arches@
    return 0;
}

WARPTUNE_CONSTEXPR double ratio(double one, double other) {
    one = one > 0 ? one : 0.5;
    other = other > 0 ? other : 0.5;
    return one > other ? one / other : other / one;
}

// From a choice's size to this one: 1 if they are the same, and more the further apart they are.
WARPTUNE_CONSTEXPR double distance(int index@sizes@) {
    switch (index) {
@distances@
    }
}

// The index of the choice to use, or -1 if there is none. Of two sizes that are as near, the larger.
WARPTUNE_CONSTEXPR int find(int arch@sizes@) {
    const int tuned = nearest_arch(arch) ? nearest_arch(arch) : @first@;
    int found = -1;
    for (int index = 0; index < @tuned@; index++) {
        if (choice(index).arch == tuned && (found < 0 || distance(index@at@) * (1 + 1e-9) < distance(found@at@))) {
            found = index;
        }
    }
    if (distance(found@at@) == 1) return found;
@fallbacks@
    return found;
}

// Not constexpr, so that asking for such a size in a constant expression does not compile.
WARPTUNE_INLINE int no_config_is_known_to_be_right_at_this_size() {
#if defined(__CUDA_ARCH__)
    __trap();
#elif defined(_MSC_VER)
    __debugbreak();
#else
    __builtin_trap();
#endif
    return -1;
}

// As find(), for a size that must have a config.
WARPTUNE_CONSTEXPR int require(int arch@sizes@) {
    const int found = find(arch@at@);
    return found >= 0 ? found : no_config_is_known_to_be_right_at_this_size();
}

WARPTUNE_CONSTEXPR Config select(int arch@sizes@) { return choice(require(arch@at@)).config; }

// Compares words, at compile time too.
WARPTUNE_CONSTEXPR bool is(const char* word, const char* other) {
    return *word == *other && (!*word || is(word + 1, other + 1));
}

template <int index>
struct Chosen {
    static WARPTUNE_CONSTEXPR Config config() { return choice(index).config; }
};

#ifndef __CUDACC_RTC__
// Chooses at run time, and calls back with a Chosen, whose config() can give a template its arguments.
template <class Call>
auto dispatch(int arch@sizes@, Call&& call) {
    switch (require(arch@at@)) {
@calls@
    }
}
#endif

}  // namespace @name@
}  // namespace warptune

#ifndef __CUDACC_RTC__
@show@
#endif
#endif

// With WARPTUNE_MACROS defined, the parameters become macros, as they were in tuning.
#ifdef WARPTUNE_MACROS
@defines@
#endif
