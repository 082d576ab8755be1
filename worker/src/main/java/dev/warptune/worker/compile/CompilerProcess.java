package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.OutsideCause;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.worker.process.Child;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One toolchain's process in one slot of the pool. It starts on first use, and again after a crash or a kill. */
@Internal
public final class CompilerProcess implements AutoCloseable {
    private static final Duration START = Duration.ofSeconds(60);
    private static final int MOST_TRIES = 3;

    /** The wait before a retry, so that a shortage of memory can pass. */
    private static final Duration PAUSE = Duration.ofMillis(250);

    private static final Pattern UNCAUGHT = Pattern.compile("Exception in thread \"[^\"]*\" (?:[\\w.$]+: )?(.*)");

    /** What LLVM and MLIR print before they abort. */
    private static final Pattern COMPLAINT = Pattern.compile("(?m)^.*(?:LLVM ERROR|Assertion|UNREACHABLE).*");

    private final Compiler compiler;
    private final Path scratch;
    private @Nullable Child child;
    private @Nullable Toolchain found;

    /** The compiler crashed on this source, or did not finish it. */
    public static final class Lost extends Exception {
        private final transient Outcome.Failed failure;

        private Lost(Status status, String message) {
            super(message);
            failure = new Outcome.Failed(status, Outcome.Phase.COMPILE, message);
        }

        Outcome.Failed failure() {
            return failure;
        }
    }

    /** One attempt failed because of the machine, not the source. */
    private static final class Disturbed extends Exception {
        private final transient OutsideCause cause;

        private Disturbed(OutsideCause cause) {
            super(cause.line());
            this.cause = cause;
        }

        static void ifSaidIn(String log) throws Disturbed {
            Optional<OutsideCause> cause = OutsideCause.in(log);
            if (cause.isPresent()) {
                throw new Disturbed(cause.get());
            }
        }
    }

    CompilerProcess(Compiler compiler, Path scratch) {
        this.compiler = compiler;
        this.scratch = scratch;
    }

    /** The one that is known, or else the one that this process finds. */
    Toolchain toolchain(Optional<Toolchain> known) throws DeviceFault, InterruptedException {
        return known.isPresent() ? known.get() : child != null && found != null ? found : start();
    }

    Toolchain start() throws DeviceFault, InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                return startOnce();
            } catch (Disturbed disturbed) {
                if (tries == MOST_TRIES) {
                    throw new DeviceFault("a compiler cannot start: " + disturbed.getMessage(), disturbed);
                }
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    private Toolchain startOnce() throws Disturbed, DeviceFault, InterruptedException {
        Child started;
        try {
            started = compiler.start(scratch);
        } catch (IOException e) {
            throw new DeviceFault("cannot start a compiler: " + Problem.rootCause(e), e);
        }
        try {
            Toolchain toolchain = Toolchain.decode(started.receive(START)
                    .orElseThrow(() -> new DeviceFault("a compiler did not start within " + START.toSeconds() + " s")));
            child = started;
            found = toolchain;
            return toolchain;
        } catch (DeviceFault missing) {
            Disturbed.ifSaidIn(String.valueOf(missing.getMessage()));
            throw missing;
        } catch (Child.Ended e) {
            Disturbed.ifSaidIn("it " + e.getMessage());
            throw new DeviceFault(
                    "a compiler (" + compiler.name() + ") " + e.getMessage() + " as it started: " + started.output(),
                    e);
        } finally {
            if (child == null) {
                started.close();
            }
        }
    }

    /** Never answers with a failure that came from outside the source. */
    public CompilerProtocol.Answer ask(CompilerProtocol.Request request, Duration limit)
            throws Lost, DeviceFault, InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                return attempt(request, limit);
            } catch (Disturbed disturbed) {
                if (tries == MOST_TRIES) {
                    throw blame(disturbed.cause, request, limit);
                }
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    /**
     * Blames the source if an empty source compiles. A source can need more memory than the machine has, and blaming
     * the device for that would have its job retried for ever.
     */
    private Lost blame(OutsideCause cause, CompilerProtocol.Request request, Duration limit)
            throws Lost, DeviceFault, InterruptedException {
        if (cause.kind() == OutsideCause.Kind.FULL_DISK) {
            throw new DeviceFault("the compiler has no room for its files in " + scratch + ": " + cause.line());
        }
        try {
            attempt(request.emptied(), limit);
        } catch (Disturbed again) {
            throw new DeviceFault(
                    "the compiler is killed or runs out of memory, even on an empty source: " + again.getMessage(),
                    again);
        }
        return new Lost(
                Status.CRASHED,
                "the compiler was killed or ran out of memory " + MOST_TRIES
                        + " times in a row; the next run tries again\n" + cause.line());
    }

    private CompilerProtocol.Answer attempt(CompilerProtocol.Request request, Duration limit)
            throws Disturbed, Lost, DeviceFault, InterruptedException {
        // Only a second crash is blamed on the source: an earlier source may have left the process in a bad state.
        for (boolean again = false; ; again = true) {
            if (child == null) {
                start();
            }
            Child asked = Objects.requireNonNull(child);
            asked.send(request.encode());
            try {
                Optional<CompilerProtocol.Answer> answer = asked.receive(limit).map(CompilerProtocol.Answer::decode);
                if (answer.isEmpty()) {
                    close();
                    throw new Lost(
                            Status.TIMED_OUT,
                            "still compiling after " + limit.toMillis() / 1e3 + " s (limits.compile)");
                } else if (!answer.get().compiled()) {
                    Disturbed.ifSaidIn(answer.get().log());
                }
                return answer.get();
            } catch (Child.Ended e) {
                close();
                Matcher uncaught = UNCAUGHT.matcher(asked.output());
                String words = uncaught.find() ? uncaught.group(1) : "";
                Disturbed.ifSaidIn("the compiler " + e.getMessage() + "\n" + words + "\n" + asked.output());
                if (again && !words.isEmpty()) {
                    throw new DeviceFault("the compiler cannot work: " + words, e);
                } else if (again) {
                    throw new Lost(Status.COMPILE_ERROR, "the compiler " + e.getMessage() + lastWords(asked.output()));
                }
            }
        }
    }

    private static String lastWords(String output) {
        Matcher complaint = COMPLAINT.matcher(output);
        return complaint.find() ? ": " + complaint.group().strip() : "";
    }

    @Override
    public void close() {
        if (child != null) {
            child.close();
        }
        child = null;
    }
}
