/**
 * Verification and timing, the same for every kind of device. It runs in a device's process, and {@link
 * dev.warptune.worker.measure.Request}, {@link dev.warptune.worker.measure.Reply} and {@link
 * dev.warptune.worker.measure.Slate} are all that its parent sees. May import {@code compile}, {@code inputs}, {@code
 * process} and {@code runner}.
 */
package dev.warptune.worker.measure;
