package dev.warptune.worker.measure;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import dev.warptune.common.Internal;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Loads libraries that were compiled from users' sources. */
@Internal
public final class SharedLibraries {
    private static final int RTLD_NOW = 2;

    private SharedLibraries() {}

    public static NativeLibrary openVariant(byte[] image) throws Failure, DeviceFault {
        try {
            return open(image);
        } catch (UnsatisfiedLinkError e) {
            throw Failure.contained(Status.LAUNCH_ERROR, "cannot be loaded: " + e.getMessage());
        } catch (IOException e) {
            throw new DeviceFault("cannot write a variant's library: " + Problem.rootCause(e), e);
        }
    }

    /** Each load is from a file of its own, so that no two variants share their globals. */
    public static NativeLibrary open(byte[] image) throws IOException {
        Path file = Files.write(Files.createTempFile("kernel", ".so"), image);
        try {
            return NativeLibrary.getInstance(file.toString(), Map.of(Library.OPTION_OPEN_FLAGS, RTLD_NOW));
        } finally {
            Files.delete(file);
        }
    }
}
