package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One run of a compiler that is a program of its own.
 *
 * @param log the compiler's output, plus a note if it was killed or the disk is full
 */
@Internal
public record ToolRun(boolean succeeded, String log) {
    /** With less free space than this, an earlier stage of the compiler may have left a truncated file. */
    private static final long LEAST_ROOM_BYTES = 1 << 20;

    private static final int MAX_OUTPUT_BYTES = 1 << 20;
    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 64;

    /** @param product the file that it must make, in the folder of its temporary files */
    public static ToolRun of(ProcessBuilder builder, Path product) throws IOException, InterruptedException {
        builder.environment().put("LC_ALL", "C");
        Process process = builder.redirectErrorStream(true).start();
        String log = output(process);
        int status = process.waitFor();
        if (status == 0 && Files.exists(product)) {
            return new ToolRun(true, log);
        }
        log += signal(status)
                .map(how -> "\n" + builder.command().get(0) + " " + how)
                .orElse("");
        Path folder = product.resolveSibling(".").normalize();
        if (Files.getFileStore(folder).getUsableSpace() < LEAST_ROOM_BYTES) {
            log += "\n" + folder + ": No space left on device";
        }
        return new ToolRun(false, log);
    }

    /** Such as "ended on signal 9"; empty for the exit status of a program that ended by itself. */
    public static Optional<String> signal(int status) {
        return status > SIGNALLED && status <= SIGNALLED + LAST_SIGNAL
                ? Optional.of("ended on signal " + (status - SIGNALLED))
                : Optional.empty();
    }

    public static String output(Process process) throws IOException {
        process.getOutputStream().close();
        try (InputStream output = process.getInputStream()) {
            byte[] kept = output.readNBytes(MAX_OUTPUT_BYTES);
            output.transferTo(OutputStream.nullOutputStream());
            return new String(kept, StandardCharsets.UTF_8);
        }
    }
}
