/**
 * What is kept of campaigns. Stored as JSON, so every name here is part of the store's format. Imports only
 * {@code common}.
 */
package dev.warptune.coordinator.history;
