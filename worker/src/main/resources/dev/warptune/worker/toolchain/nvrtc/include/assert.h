// NVRTC defines assert before it reads the source, so its own does not see an NDEBUG that is a parameter or a #define.
// There is no guard, since each inclusion follows NDEBUG anew.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__, sizeof(char)))
#endif
