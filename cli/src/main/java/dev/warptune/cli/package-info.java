/** The entry point. Commands only parse and print; the coordinator and the worker do the work. */
package dev.warptune.cli;
