/** Chosen configs in the forms that an application's build takes. May import {@code query}. */
package dev.warptune.coordinator.handover;
