package dev.warptune.common.expression;

import dev.warptune.common.problem.Spelling;
import java.util.ArrayList;
import java.util.List;

/** The names visible at one point of an expression: the caller's, then those of the enclosing comprehensions. */
final class Scope {
    private final List<String> names;

    Scope(List<String> names) {
        this.names = new ArrayList<>(names);
    }

    int slot(String name) throws ExpressionException {
        int slot = names.lastIndexOf(name);
        if (slot < 0) {
            throw new ExpressionException("unknown name '" + name + "'" + Spelling.advice(name, names), name);
        }
        return slot;
    }

    int bind(String name) {
        names.add(name);
        return names.size() - 1;
    }

    int size() {
        return names.size();
    }

    void shrinkTo(int size) {
        names.subList(size, names.size()).clear();
    }
}
