/** Import and export of results. May import {@code store} and {@code history}. */
package dev.warptune.coordinator.exchange;
