/* Volatile, so that the kernel is not inlined here but compiled as it would be by itself. */
static __typeof__(WARPTUNE_FUNCTION)* volatile WARPTUNE_POINTER(WARPTUNE_ENTRY) = WARPTUNE_FUNCTION;

__attribute__((visibility("default"))) void WARPTUNE_ENTRY(const char* warptune_values);

void WARPTUNE_ENTRY(const char* warptune_values) {
    (void)warptune_values;
    WARPTUNE_POINTER(WARPTUNE_ENTRY)(WARPTUNE_ARGUMENTS);
}
