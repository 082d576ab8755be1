/**
 * What a worker is asked to run, with every expression evaluated that does not need the device. A workload and a
 * variant are hashed into a result's key, so they hold nothing that cannot change a result. May import {@code config},
 * {@code content} and {@code language}.
 */
package dev.warptune.common.workload;
