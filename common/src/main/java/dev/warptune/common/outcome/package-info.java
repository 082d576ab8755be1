/** What became of a variant on a device. Stored as JSON, so a name here is part of the store's format. */
package dev.warptune.common.outcome;
