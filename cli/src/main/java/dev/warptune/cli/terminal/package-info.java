/** What people read. Imports no other package of the command line. */
package dev.warptune.cli.terminal;
