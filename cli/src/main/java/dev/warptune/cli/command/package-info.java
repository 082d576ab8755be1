/** One class for each command. May import the other packages of the command line. */
package dev.warptune.cli.command;
