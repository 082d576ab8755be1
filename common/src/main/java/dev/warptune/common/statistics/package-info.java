/**
 * Turns noisy samples into estimates, rankings and the decision to stop sampling. Pure: no clock and no device. Imports
 * no other package of warptune.
 */
package dev.warptune.common.statistics;
