/** The one JSON dialect of messages, the store and command output. Imports nothing of ours. */
package dev.warptune.common.json;
