/** Lends devices to a coordinator: heartbeats, jobs in from Kafka, reports out. May import {@code runner}. */
package dev.warptune.worker.fleet;
