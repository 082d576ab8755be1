/** Nsight Compute, as a program to run and to read. Imports only {@code common}. */
package dev.warptune.worker.profile;
