package dev.warptune.common.expression;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiled once, and then evaluated by any number of threads, each with its own {@link Bindings}. */
public final class Expression {
    public static final int MAX_CHARS = 10_000;

    private final String text;
    private final Node root;
    private final @Nullable IntegerProgram shortcut;
    private final BitSet slots = new BitSet();
    private final int names;
    private final int nodes;

    private Expression(String text, Node root, int names) {
        this.text = text;
        this.root = root;
        this.shortcut = IntegerProgram.of(root);
        this.names = names;
        this.nodes = root.survey(slots);
        slots.clear(names, Math.max(names, slots.length()));
    }

    /** @param names those that the text may use; a name's position is its slot in {@link Bindings} */
    public static Expression compile(String text, List<String> names) throws ExpressionException {
        return new Expression(text, new Parser(Lexer.tokens(text), names).whole(), names.size());
    }

    /** Whether an expression could use this as the name of a value. */
    public static boolean canName(String name) {
        return Lexer.isName(name) && !Parser.KEYWORDS.contains(name);
    }

    public Datum evaluate(Bindings bindings) throws ExpressionException {
        bindings.begin(nodes);
        bindings.note(this);
        Datum quick = shortcut == null ? null : shortcut.evaluate(bindings);
        return quick != null ? quick : root.evaluate(bindings);
    }

    /** Whether it only adds, multiplies and compares, and so cannot fail on integers within the size limit. */
    public boolean isSafeOnIntegers() {
        return shortcut != null && !shortcut.divides();
    }

    /** How many names it was compiled with. The slots after them are those of its loops. */
    int names() {
        return names;
    }

    Node root() {
        return root;
    }

    /** The slots that it may read, ascending. */
    public IntStream slots() {
        return slots.stream();
    }

    /** The same slots, in the order in which the text first names them. */
    public IntStream slotsAsWritten() {
        IntStream.Builder written = IntStream.builder();
        addSlots(root, written);
        return written.build().filter(slots::get).distinct();
    }

    private static void addSlots(Node node, IntStream.Builder written) {
        if (node instanceof Node.Name name) {
            written.add(name.slot());
        }
        for (Node child : node.children()) {
            addSlots(child, written);
        }
    }

    /**
     * Expressions that are all true exactly when this one is: the sides of {@code and}, and the links of a chained
     * comparison. Each may need fewer names than the whole.
     */
    public List<Expression> conjuncts() {
        List<Expression> parts = new ArrayList<>();
        split(root, parts);
        return parts;
    }

    private void split(Node node, List<Expression> parts) {
        if (node instanceof Node.Logical logical && logical.all()) {
            for (Node operand : logical.operands()) {
                split(operand, parts);
            }
        } else if (node instanceof Node.Chain chain) {
            for (int i = 0; i < chain.links().size(); i++) {
                Node link = new Node.Chain(
                        chain.operands().subList(i, i + 2), chain.links().subList(i, i + 1));
                parts.add(new Expression(text, link, names));
            }
        } else {
            parts.add(new Expression(text, node, names));
        }
    }

    /**
     * The subexpressions through which this expression depends on the known slots. If a and b are known,
     * {@code a * b + c < a} has the pieces {@code a * b} and {@code a}.
     */
    public List<Expression> piecesOver(BitSet known, BitSet unknown) {
        List<Node> pieces = new ArrayList<>();
        addPieces(root, known, unknown, pieces);
        return pieces.stream().map(piece -> new Expression(text, piece, names)).toList();
    }

    /** Returns whether the node can be evaluated without the unknown slots and without a loop variable. */
    private boolean addPieces(Node node, BitSet known, BitSet unknown, List<Node> pieces) {
        if (node instanceof Node.Name name) {
            if (known.get(name.slot())) {
                pieces.add(name);
            }
            return !unknown.get(name.slot()) && name.slot() < names;
        }
        int before = pieces.size();
        boolean closed = true;
        for (Node child : node.children()) {
            closed &= addPieces(child, known, unknown, pieces);
        }
        if (closed && node instanceof Node.Binary && pieces.size() > before) {
            pieces.subList(before, pieces.size()).clear();
            pieces.add(node);
        }
        return closed;
    }

    @Override
    public String toString() {
        return text;
    }
}
