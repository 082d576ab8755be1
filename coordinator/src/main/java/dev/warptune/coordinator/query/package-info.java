/** Answers from the store, as the documents that commands print and routes return. May import {@code explain}, {@code exchange}, {@code store} and below. */
package dev.warptune.coordinator.query;
