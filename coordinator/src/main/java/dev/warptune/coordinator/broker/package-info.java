/** The Kafka broker that runs inside the coordinator. Only this package touches Kafka's internal classes. */
package dev.warptune.coordinator.broker;
