package dev.warptune.common.expression;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An expression that cannot be read or evaluated. The message gives the cause; the caller knows the place. */
public final class ExpressionException extends Exception {
    private final @Nullable String unknownName;

    ExpressionException(String message) {
        this(message, null);
    }

    ExpressionException(String message, @Nullable String unknownName) {
        // A guarded division may fail millions of times while a space is counted, so there is no stack trace.
        super(message, null, false, false);
        this.unknownName = unknownName;
    }

    /** Present when the text is well formed up to a name that it may not use. */
    public Optional<String> unknownName() {
        return Optional.ofNullable(unknownName);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
