package dev.warptune.common.problem;

import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** Something the user can act on. Its message is complete, and is shown without a stack trace. */
public final class Problem extends RuntimeException {
    public enum Kind {
        NO_ANSWER(1),
        BAD_INPUT(2),
        ENVIRONMENT(3);

        private final int exitStatus;

        Kind(int exitStatus) {
            this.exitStatus = exitStatus;
        }

        public int exitStatus() {
            return exitStatus;
        }
    }

    private final Kind kind;

    public Problem(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    /** Nothing passed, or nothing matches. */
    public static Problem noAnswer(String message) {
        return new Problem(Kind.NO_ANSWER, message, null);
    }

    /** A mistake in a file or on the command line. The message names the file, the place and the cause. */
    public static Problem badInput(String message) {
        return new Problem(Kind.BAD_INPUT, message, null);
    }

    /** The machine lacks something. The message says what, and how to get it. */
    public static Problem environment(String message) {
        return new Problem(Kind.ENVIRONMENT, message, null);
    }

    public static Problem environment(String message, Throwable cause) {
        return new Problem(Kind.ENVIRONMENT, message, cause);
    }

    /** The message of the innermost cause, which names what went wrong rather than what was being tried. */
    public static String rootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null) {
            return rootCause(cause);
        }
        String message = failure.getMessage();
        if (failure instanceof UnknownHostException) {
            return "cannot find the host " + message;
        }
        return message == null ? failure.getClass().getSimpleName() : message;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
