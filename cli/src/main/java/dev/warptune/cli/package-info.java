/** The entry point. Commands parse and print; the work is the coordinator's and the worker's. */
package dev.warptune.cli;
