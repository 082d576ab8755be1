/** Who may use a coordinator, and how it proves who it is. May import {@code store} and {@code transport}. */
package dev.warptune.coordinator.access;
