package dev.warptune.worker.compile;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.process.Child;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One place in the pool. Its process starts when first needed, and again after it has crashed or been ended. */
final class CompilerProcess implements AutoCloseable {
    private static final Duration START = Duration.ofSeconds(60);
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "CUDA_VISIBLE_DEVICES",
            "",
            "CUDA_CACHE_DISABLE",
            "1",
            // NVRTC frees and takes back tens of megabytes in each compile, and would fault every page in again.
            "GLIBC_TUNABLES",
            String.join(
                    ":",
                    "glibc.malloc.trim_threshold=268435456",
                    "glibc.malloc.mmap_threshold=33554432",
                    "glibc.malloc.top_pad=16777216",
                    "glibc.malloc.tcache_count=4000",
                    "glibc.malloc.hugetlb=1"));

    private final Language language;
    private final Path scratch;
    private @Nullable Child child;

    /** The compiler crashed on this source, or did not finish it. */
    static final class Lost extends Exception {
        private final transient Outcome.Failed failure;

        private Lost(Status status, String message) {
            super(message);
            failure = new Outcome.Failed(status, Outcome.Phase.COMPILE, message);
        }

        Outcome.Failed failure() {
            return failure;
        }
    }

    CompilerProcess(Language language, Path scratch) {
        this.language = language;
        this.scratch = scratch;
    }

    Toolchain start() throws DeviceFault, InterruptedException {
        Child started;
        try {
            started = Child.start(CompilerMain.class, List.of(language.name()), ENVIRONMENT, scratch);
        } catch (IOException e) {
            throw new DeviceFault("cannot start a compiler: " + Problem.rootCause(e), e);
        }
        try {
            Toolchain toolchain = Toolchain.decode(started.receive(START)
                    .orElseThrow(() -> new DeviceFault("a compiler did not start within " + START.toSeconds() + " s")));
            child = started;
            return toolchain;
        } catch (Child.Ended e) {
            throw new DeviceFault("a compiler " + e.getMessage() + " as it started: " + started.output(), e);
        } finally {
            if (child == null) {
                started.close();
            }
        }
    }

    Exchange.Answer ask(Exchange.Request request, Duration limit) throws Lost, DeviceFault, InterruptedException {
        // Only a second death is the source's doing: the first may be that of a process killed from outside.
        for (boolean again = false; ; again = true) {
            if (child == null) {
                start();
            }
            Child asked = Objects.requireNonNull(child);
            asked.send(request.encode());
            try {
                Optional<byte[]> answer = asked.receive(limit);
                if (answer.isPresent()) {
                    return Exchange.Answer.decode(answer.get());
                }
                close();
                throw new Lost(
                        Status.TIMED_OUT, "still compiling after " + limit.toMillis() / 1e3 + " s (limits.compile)");
            } catch (Child.Ended e) {
                close();
                if (again && asked.output().contains("Exception in thread")) {
                    throw new DeviceFault(
                            "the compiler cannot work: "
                                    + asked.output().lines().findFirst().orElse(""),
                            e);
                } else if (again) {
                    throw new Lost(Status.COMPILE_ERROR, "the compiler " + e.getMessage());
                }
            }
        }
    }

    @Override
    public void close() {
        if (child != null) {
            child.close();
            child = null;
        }
    }
}
