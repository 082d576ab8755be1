/** Puts a coordinator and this machine's devices together in one process. May import {@code terminal}. */
package dev.warptune.cli.local;
