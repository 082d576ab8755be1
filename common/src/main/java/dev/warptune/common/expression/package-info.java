/**
 * The part of Python's expression language that campaigns use. An expression sees only the names it was compiled with,
 * and its cost is bounded. May import {@code config} and {@code problem}.
 */
package dev.warptune.common.expression;
