package dev.warptune.worker.cpu;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.warptune.worker.compile.Program;
import dev.warptune.worker.measure.Device;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.LongStream;

/** A variant's functions with their arguments. Native code makes the calls, so that the JVM adds no gap between them. */
final class LibraryCall implements Device.Call {
    private final NativeLibrary library;
    private final int count;

    /** For each call: the function's address, the number of words that its arguments take, and those words. */
    private final long[] calls;

    LibraryCall(NativeLibrary library, List<Program> programs, List<Device.BoundLaunch> launches) {
        this.library = library;
        count = launches.size();
        calls = launches.stream()
                .flatMapToLong(launch -> LongStream.concat(
                        LongStream.of(
                                Pointer.nativeValue(library.getFunction(
                                        programs.get(launch.step()).entry())),
                                launch.arguments().length),
                        LongStream.of(launch.arguments())))
                .toArray();
    }

    @Override
    public long addressOf(String symbol) {
        return Pointer.nativeValue(library.getGlobalVariableAddress(symbol));
    }

    @Override
    public void startFrom(int launch) {
        HarnessLibrary.warptune_time(calls, launch, count);
    }

    @Override
    public double time(int launches) {
        return Math.max(1, HarnessLibrary.warptune_time(calls, 0, Math.min(count, launches))) / 1e3;
    }

    /** Gives no time: a first call also loads code and starts threads, which can take arbitrarily long. */
    @Override
    public OptionalDouble runRoughlyTimed() {
        startFrom(0);
        return OptionalDouble.empty();
    }

    @Override
    public void close() {
        HarnessLibrary.warptune_keep_runtimes();
        library.close();
    }
}
