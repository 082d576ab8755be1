package dev.warptune.coordinator.advice;

import dev.warptune.common.config.Config;

/**
 * What the compiler made of one variant.
 *
 * @param spillBytes stored by each thread
 * @param promotesFloats whether it widens floats to double and computes with them
 */
public record Build(Config config, int spillBytes, boolean promotesFloats) {}
