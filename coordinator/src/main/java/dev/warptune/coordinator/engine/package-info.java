/** Joins the pure core to the clock, the store and Kafka. May import every package of the coordinator but {@code api}. */
package dev.warptune.coordinator.engine;
