/**
 * This host's devices as runners, with the processes behind them. It runs none of users' code itself. May import every
 * package of the worker but {@code fleet} and {@code replay}.
 */
package dev.warptune.worker.devices;
