package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A child process whose output goes to files. */
final class Running implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(12);

    private final Process process;
    private final Path out;
    private final Path err;

    Running(ProcessBuilder builder, Path folder) throws IOException {
        out = Files.createTempFile(folder, "out-", ".txt");
        err = Files.createTempFile(folder, "err-", ".txt");
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        process.getOutputStream().close();
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    JsonNode json() throws IOException {
        return Json.mapper()
                .reader()
                .with(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out());
    }

    boolean alive() {
        return process.isAlive();
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    Running exits(int status) throws IOException, InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("ended; it said: %s", err())
                .isTrue();
        assertThat(process.exitValue())
                .as("the exit status; it said: %s%s", out(), err())
                .isEqualTo(status);
        assertThat(err()).doesNotContain("\tat ");
        return this;
    }

    Running signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
        return this;
    }

    /** As kill -9. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
