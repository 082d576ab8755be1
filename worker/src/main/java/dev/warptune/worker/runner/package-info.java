/** What the rest of a worker sees of a device. Imports only {@code common}. */
package dev.warptune.worker.runner;
