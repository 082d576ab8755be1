package dev.warptune.common.outcome;

/**
 * The state of a GPU while a variant was timed, from NVML.
 *
 * @param throttled whether the samples were taken under throttling, which retaking them did not escape
 */
public record Conditions(int smClockMhz, int memoryClockMhz, int temperatureC, double powerW, boolean throttled) {}
