package dev.warptune.worker.cpu;

/** The functions of harness.c. An address is a long. */
final class HarnessLibrary {
    private HarnessLibrary() {}

    static native long warptune_allocate(long bytes);

    static native void warptune_free(long address, long bytes);

    static native long warptune_capacity();

    static native void warptune_copy(long to, long from, long bytes);

    static native void warptune_generate(
            long address, long count, int kind, int width, int shape, long seed, long first, long second);

    static native long warptune_compare(
            long actual,
            long expected,
            long bytes,
            long from,
            long to,
            int kind,
            int width,
            double rtol,
            double atol,
            int thorough);

    static native long warptune_checksum(long address, long bytes);

    static native void warptune_evict(long address, long bytes);

    static native long warptune_time(long[] calls, int first, int end);

    static native void warptune_keep_runtimes();
}
