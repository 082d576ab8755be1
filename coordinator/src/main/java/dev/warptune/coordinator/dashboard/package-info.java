/**
 * What the dashboard shows, its page, and the report that holds both in one file. Knows nothing of HTTP. May import
 * {@code query} and below.
 */
package dev.warptune.coordinator.dashboard;
