/** The coordinator's side of Kafka: topics, jobs out, reports in. Imports only {@code common}. */
package dev.warptune.coordinator.transport;
