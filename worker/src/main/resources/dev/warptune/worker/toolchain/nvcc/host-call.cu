extern "C" __attribute__((visibility("default"))) const char* WARPTUNE_ENTRY(const char* warptune_values, cudaStream_t warptune_stream) {
    (void)warptune_values;
    // A comma after a call that returns nothing is the built-in one, which gives the status 0.
    return warptune_host::warptune_attempt([&] { return WARPTUNE_FUNCTION(WARPTUNE_ARGUMENTS), warptune_host::warptune_status{0}; });
}
