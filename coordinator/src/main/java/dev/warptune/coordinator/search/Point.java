package dev.warptune.coordinator.search;

/**
 * A variant as the model sees it.
 *
 * @param levels one for each axis
 * @param prior how much better than most it is believed to be before any result, in standard deviations
 * @param hints features whose weights are learnt from the results
 * @param scale multiplies the model's prediction, so that a variant that was slow elsewhere is expected to be slow
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loops, and never compared.
record Point(long index, int[] levels, double prior, double[] hints, double scale) {}
