/**
 * The variants of a campaign at one size, as indices that are never listed. May import {@code config}, {@code
 * expression} and {@code problem}.
 */
package dev.warptune.common.space;
