/** Results on their way to and from files. May import {@code store} and {@code history}. */
package dev.warptune.coordinator.exchange;
