/**
 * Warnings about a campaign that would mislead whoever reads its result. As pure as the core that calls it. May import
 * {@code history}.
 */
package dev.warptune.coordinator.advice;
