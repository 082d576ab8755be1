/**
 * Turns variants into machine code, in a pool of processes, and matches the code to a campaign's arguments. May import
 * {@code source}, {@code process} and {@code runner}.
 */
package dev.warptune.worker.compile;
