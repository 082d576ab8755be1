/** Background threads. Imports nothing of ours. */
package dev.warptune.common.thread;
