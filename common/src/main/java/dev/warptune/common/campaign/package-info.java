/**
 * Reads a campaign file and the files it names, and evaluates it into a space and a workload for each size. A file
 * format's reader ends at a {@code Definition}; nothing after that knows the format. May import {@code config}, {@code
 * content}, {@code expression}, {@code npy}, {@code problem}, {@code space}, {@code syntax} and {@code workload}.
 */
package dev.warptune.common.campaign;
