package dev.warptune.common.space;

import dev.warptune.common.expression.Expression;

/**
 * @param place where it is written, to start a message
 * @param expression compiled with the names of the parameters and then those of the sizes
 */
public record Constraint(String place, Expression expression) {}
