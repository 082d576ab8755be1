/** The HTTP API, which openapi.yaml describes, and the service that runs it. Nothing of the coordinator imports this. */
package dev.warptune.coordinator.api;
