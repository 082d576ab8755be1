/** Formats output for people. Imports no other package of the command line. */
package dev.warptune.cli.terminal;
