package dev.warptune.common.outcome;

/**
 * What a CUDA variant takes of a multiprocessor.
 *
 * @param registers for each thread
 * @param localBytes stack frame for each thread, spills included
 * @param sharedBytes static and dynamic, for each block
 * @param occupancy resident warps as a fraction of the most that a multiprocessor holds
 */
public record Resources(
        int registers, int spillStoreBytes, int spillLoadBytes, int localBytes, long sharedBytes, double occupancy) {}
