package dev.warptune.common.campaign;

/** One variant's launch or scalar arguments have no usable value. The message is that variant's launch error. */
public final class UnlaunchableException extends Exception {
    private final String place;

    public UnlaunchableException(String message) {
        this(message, "");
    }

    /** @param place the file and line of the formula; not in the message, which outlives edits of the file */
    public UnlaunchableException(String message, String place) {
        super(message, null, false, false);
        this.place = place;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public String messageWithPlace() {
        return place.isEmpty() ? getMessage() : getMessage() + " (" + place + ")";
    }
}
