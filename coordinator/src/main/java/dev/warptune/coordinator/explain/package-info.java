/** Why a variant wins, worked out from one target's results with no store and no GPU. May import {@code exchange}. */
package dev.warptune.coordinator.explain;
