package dev.warptune.common.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.warptune.common.Internal;
import java.util.List;
import java.util.Locale;

/**
 * An expression's syntax tree as JSON, so that a reader in another language needs no parser and runs no text. An integer
 * or a boolean is itself, a string is a name, and anything else is a list that begins with its operation. Users keep
 * these trees in tuned files, so the names of the operations must not change.
 */
@Internal
public final class JsonTree {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final List<String> names;

    private JsonTree(List<String> names) {
        this.names = names;
    }

    /** @param names those that the expression was compiled with, which may be followed by more */
    public static JsonNode of(Expression expression, List<String> names) {
        return new JsonTree(names.subList(0, expression.names())).tree(expression.root());
    }

    private JsonNode tree(Node node) {
        if (node instanceof Node.Literal literal) {
            return literal(literal.value());
        } else if (node instanceof Node.Name name) {
            return JSON.textNode(name(name.slot()));
        } else if (node instanceof Node.Chain chain) {
            ArrayNode tree = operation("compare").add(tree(chain.operands().get(0)));
            for (int i = 0; i < chain.links().size(); i++) {
                tree.add(chain.links().get(i).symbol())
                        .add(tree(chain.operands().get(i + 1)));
            }
            return tree;
        } else if (node instanceof Comprehension loop) {
            ArrayNode tree =
                    operation(loop.lazy() ? "generator" : "comprehension").add(tree(loop.element()));
            for (Comprehension.Clause clause : loop.clauses()) {
                ArrayNode head = clause instanceof Comprehension.Loop over
                        ? operation("for").add(name(over.slot()))
                        : operation("if");
                tree.add(head.add(tree(clause.operand())));
            }
            return tree;
        }
        ArrayNode tree = operation(operationOf(node));
        node.children().forEach(child -> tree.add(tree(child)));
        return tree;
    }

    private static String operationOf(Node node) {
        if (node instanceof Node.Unary unary) {
            return "unary" + unary.sign();
        } else if (node instanceof Node.Not) {
            return "not";
        } else if (node instanceof Node.Binary binary) {
            return binary.operator().symbol();
        } else if (node instanceof Node.Logical logical) {
            return logical.all() ? "and" : "or";
        } else if (node instanceof Node.Conditional) {
            return "if";
        } else if (node instanceof Node.Display display) {
            return display.kind().name().toLowerCase(Locale.ROOT) + "_of";
        } else if (node instanceof Node.Subscript) {
            return "item";
        }
        return ((Node.Call) node).function().toString();
    }

    private static JsonNode literal(Datum value) {
        if (value instanceof Datum.Bool) {
            return JSON.booleanNode(value.truth());
        } else if (value instanceof Datum.Whole whole) {
            return JSON.numberNode(whole.big());
        }
        // A float goes as text, since JSON has no infinity.
        return value instanceof Datum.Text text
                ? operation("text").add(text.value())
                : operation("real").add(value.toString());
    }

    /** A loop's variable gets a name that no campaign can have. */
    private String name(int slot) {
        return slot < names.size() ? names.get(slot) : "#" + slot;
    }

    private static ArrayNode operation(String name) {
        return JSON.arrayNode().add(name);
    }
}
