/** The registry of back ends, and what commands do with them outside a campaign. May import every package of the worker but {@code fleet}. */
package dev.warptune.worker.devices;
