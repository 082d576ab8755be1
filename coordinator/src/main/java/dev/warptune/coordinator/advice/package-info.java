/** Warnings about a campaign whose result could mislead. Like the core, it does no I/O. May import {@code history}. */
package dev.warptune.coordinator.advice;
