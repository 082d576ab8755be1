package dev.warptune.common.campaign;

/** One variant's launch or scalar arguments have no usable value. The message is that variant's launch error. */
public final class UnlaunchableException extends Exception {
    public UnlaunchableException(String message) {
        super(message, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
