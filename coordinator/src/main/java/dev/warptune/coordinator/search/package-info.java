/** Chooses which variants to measure. Pure, and imports only {@code common}. */
package dev.warptune.coordinator.search;
