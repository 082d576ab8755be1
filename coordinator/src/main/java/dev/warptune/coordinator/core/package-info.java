/**
 * The logic of campaigns: an event goes in, effects come out, and there is no clock, thread or I/O inside. May import
 * {@code search}, {@code advice} and {@code history}.
 */
package dev.warptune.coordinator.core;
