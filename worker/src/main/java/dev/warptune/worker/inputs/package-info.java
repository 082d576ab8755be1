/** The bytes of arrays and scalars, the same on every worker. Imports no other package of the worker. */
package dev.warptune.worker.inputs;
