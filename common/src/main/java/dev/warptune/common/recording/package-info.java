/** Results that were measured elsewhere. May import {@code outcome} and what that imports. */
package dev.warptune.common.recording;
