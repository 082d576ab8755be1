/** Where a command gets its answers: the store on this machine, or a coordinator. Imports no other package of the command line. */
package dev.warptune.cli.answers;
