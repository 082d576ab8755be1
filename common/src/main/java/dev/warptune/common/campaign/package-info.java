/**
 * A campaign, and its space and workload at each size. The packages below this one read it: each format's reader ends at
 * a {@code Definition}, and nothing after that knows the format. May import {@code config}, {@code content}, {@code
 * expression}, {@code npy}, {@code problem}, {@code space}, {@code syntax} and {@code workload}.
 */
package dev.warptune.common.campaign;
