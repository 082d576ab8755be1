/** The HTTP API, which openapi.yaml describes, and the service that runs it. No coordinator package imports it. */
package dev.warptune.coordinator.api;
