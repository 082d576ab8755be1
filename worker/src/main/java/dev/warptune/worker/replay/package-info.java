/** The back end that answers from a recording, for trying fleets with no GPU. May import {@code pipeline} and {@code runner}. */
package dev.warptune.worker.replay;
