package dev.warptune.common.outcome;

/**
 * The state of a GPU while a variant was timed, from NVML.
 *
 * @param throttled whether the GPU was still throttled after the samples were retaken
 */
public record Conditions(int smClockMhz, int memoryClockMhz, int temperatureC, double powerW, boolean throttled) {}
