package dev.warptune.coordinator.search;

/**
 * A variant as the model sees it.
 *
 * @param levels one for each axis
 * @param prior how much better than most it is believed to be before any result, in standard deviations
 * @param hints traits whose worth the results decide
 * @param scale what the model predicts is a multiple of this, so little is expected of what was slow everywhere else
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loops, and never compared.
record Point(long index, int[] levels, double prior, double[] hints, double scale) {}
