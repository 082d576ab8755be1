/**
 * What a worker is asked to run, with every expression evaluated that does not need the device. All of it is hashed into a result's key, so
 * it holds nothing that cannot change a result. May import {@code config}, {@code content} and {@code language}.
 */
package dev.warptune.common.workload;
