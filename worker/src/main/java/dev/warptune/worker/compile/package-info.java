/** The pool of processes in which toolchains turn variants into machine code, and the match of that code to a campaign's arguments. May import {@code source}, {@code process} and {@code runner}. */
package dev.warptune.worker.compile;
