/** The ways in which a command refuses to go on, each with its exit status. Imports nothing of ours. */
package dev.warptune.common.problem;
