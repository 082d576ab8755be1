package dev.warptune.coordinator.search;

/**
 * A variant as the model sees it.
 *
 * @param levels one for each axis
 * @param hunch how much better than most it is believed to be before any result, in standard deviations
 * @param hints what the hunch is made of; the results decide how far each is to be trusted
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loops, and never compared.
record Point(long index, int[] levels, double hunch, double[] hints) {}
