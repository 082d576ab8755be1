package dev.warptune.coordinator.explain;

/**
 * The effect of {@code second} depends on the value of {@code first}.
 *
 * @param share of the variance of the logarithm of time, beyond what the two explain each by itself
 */
public record Interaction(String first, String second, double share, Case strongest, Case weakest) {
    /**
     * Values are text, since neighbouring numbers may have been pooled, as in "32..128".
     *
     * @param when the value of the first parameter
     * @param factor the second's slowest value against its fastest
     * @param best the second's fastest value
     */
    public record Case(String when, double factor, String best) {}
}
