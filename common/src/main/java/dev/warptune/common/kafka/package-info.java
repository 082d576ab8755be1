/** Kafka clients with this product's settings, and the form of its records. May import {@code message} and below. */
package dev.warptune.common.kafka;
