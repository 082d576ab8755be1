/** Who may use a coordinator, and the certificate that identifies it. May import {@code store}, {@code transport}. */
package dev.warptune.coordinator.access;
