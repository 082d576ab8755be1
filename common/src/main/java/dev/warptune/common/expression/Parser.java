package dev.warptune.common.expression;

import dev.warptune.common.expression.Datum.Sequence.Kind;
import dev.warptune.common.expression.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Recursive descent with Python's precedence. Names become slots here, so evaluation looks nothing up. */
final class Parser {
    static final Set<String> KEYWORDS =
            Set.of("and", "or", "not", "in", "is", "if", "else", "for", "True", "False", "None", "true", "false");

    private static final int MAX_NESTING = 50;
    private static final int MAX_OPERATORS = 1_000;
    private static final Token END = new Token("", null);

    private final List<Token> tokens;
    private final Scope scope;
    private int at;
    private int nesting;
    private int operators;

    Parser(List<Token> tokens, List<String> names) {
        this.tokens = tokens;
        this.scope = new Scope(names);
    }

    Node whole() throws ExpressionException {
        if (tokens.isEmpty()) {
            throw new ExpressionException("it is empty");
        }
        return parenthesised("");
    }

    private Node conditional() throws ExpressionException {
        descend();
        Node node = logical(false);
        if (accept("if")) {
            Node condition = logical(false);
            expect("else");
            node = new Node.Conditional(condition, node, conditional());
        }
        nesting--;
        return node;
    }

    private Node logical(boolean all) throws ExpressionException {
        List<Node> operands = new ArrayList<>();
        do {
            operands.add(all ? negation() : logical(true));
        } while (accept(all ? "and" : "or"));
        return operands.size() == 1 ? operands.get(0) : new Node.Logical(all, operands);
    }

    private Node negation() throws ExpressionException {
        if (!accept("not")) {
            return comparison();
        }
        descend();
        Node operand = negation();
        nesting--;
        return new Node.Not(operand);
    }

    private Node comparison() throws ExpressionException {
        List<Node> operands = new ArrayList<>(List.of(binary(0)));
        List<ComparisonOperator> links = new ArrayList<>();
        while (true) {
            boolean negated = peek(0).equals("not");
            ComparisonOperator link = ComparisonOperator.written(negated ? "not " + peek(1) : peek(0));
            if (link == null) {
                return links.isEmpty() ? operands.get(0) : new Node.Chain(operands, links);
            }
            at += negated ? 2 : 1;
            links.add(link);
            // A set is allowed only after `in`, where it behaves like a list.
            boolean set = (link == ComparisonOperator.IN || link == ComparisonOperator.NOT_IN) && accept("{");
            operands.add(set ? bracketed("}") : binary(0));
        }
    }

    private Node binary(int lowest) throws ExpressionException {
        Node left = unary();
        Operator operator;
        while ((operator = Operator.written(peek(0))) != null && operator.precedence() >= lowest) {
            countOperator();
            at++;
            left = new Node.Binary(operator, left, binary(operator.precedence() + 1));
        }
        return left;
    }

    private Node unary() throws ExpressionException {
        String sign = peek(0);
        if (accept("-") || accept("+") || accept("~")) {
            return new Node.Unary(sign.charAt(0), nestedUnary());
        }
        Node node = atom();
        while (accept("[")) {
            countOperator();
            node = new Node.Subscript(node, conditional());
            expect("]");
        }
        return accept("**") ? new Node.Binary(Operator.POWER, node, nestedUnary()) : node;
    }

    private Node nestedUnary() throws ExpressionException {
        descend();
        Node node = unary();
        nesting--;
        return node;
    }

    private Node atom() throws ExpressionException {
        Token token = at < tokens.size() ? tokens.get(at) : END;
        Datum literal = token.literal();
        if (literal != null) {
            at++;
            return new Node.Literal(literal);
        } else if (accept("True") || accept("true")) {
            return new Node.Literal(Datum.Bool.TRUE);
        } else if (accept("False") || accept("false")) {
            return new Node.Literal(Datum.Bool.FALSE);
        } else if (accept("(")) {
            return parenthesised(")");
        } else if (accept("[")) {
            return bracketed("]");
        } else if (!Expression.canName(token.text())) {
            throw unexpected("a value");
        }
        at++;
        if (!accept("(")) {
            return new Node.Name(scope.slot(token.text()));
        }
        Builtin function = Builtin.named(token.text());
        int loop = findLoop();
        List<Node> arguments = loop < 0 ? items(")") : List.of(comprehension(loop, ")", true));
        function.requireArity(arguments.size());
        return new Node.Call(function, arguments);
    }

    private Node parenthesised(String close) throws ExpressionException {
        List<Node> items = items(close);
        boolean grouping = items.size() == 1 && !tokens.get(at - 2).text().equals(",");
        return grouping ? items.get(0) : new Node.Display(Kind.TUPLE, items);
    }

    private Node bracketed(String close) throws ExpressionException {
        int loop = findLoop();
        return loop < 0 ? new Node.Display(Kind.LIST, items(close)) : comprehension(loop, close, false);
    }

    private List<Node> items(String close) throws ExpressionException {
        List<Node> items = new ArrayList<>();
        while (!peek(0).equals(close)) {
            items.add(conditional());
            if (!accept(",")) {
                break;
            }
        }
        expect(close);
        return items;
    }

    /** The loops are read before the element that precedes them, since they bind its names. */
    private Node comprehension(int loop, String close, boolean lazy) throws ExpressionException {
        int start = at;
        int outerNesting = nesting;
        int outerNames = scope.size();
        List<Comprehension.Clause> clauses = new ArrayList<>();
        at = loop;
        while (!accept(close)) {
            descend();
            if (accept("if")) {
                clauses.add(new Comprehension.Filter(logical(false)));
                continue;
            } else if (!accept("for")) {
                throw unexpected("'" + close + "'");
            }
            String name = peek(0);
            if (!Expression.canName(name)) {
                throw unexpected("a name");
            }
            at++;
            expect("in");
            Node source = logical(false);
            clauses.add(new Comprehension.Loop(scope.bind(name), source));
        }
        int end = at;
        at = start;
        Node element = conditional();
        expect("for");
        at = end;
        nesting = outerNesting;
        scope.shrinkTo(outerNames);
        return new Comprehension(element, clauses, lazy);
    }

    /** The position of a {@code for} directly within the bracket just opened, or -1. */
    private int findLoop() {
        int depth = 0;
        for (int i = at; i < tokens.size() && depth >= 0; i++) {
            String text = tokens.get(i).text();
            if (depth == 0 && text.equals("for")) {
                return i;
            }
            depth += "([{".contains(text) ? 1 : ")]}".contains(text) ? -1 : 0;
        }
        return -1;
    }

    private void descend() throws ExpressionException {
        if (++nesting > MAX_NESTING) {
            throw new ExpressionException("it nests deeper than the limit of " + MAX_NESTING + " levels");
        }
    }

    /** Each operator in {@code a + b + c} deepens the tree, so too many would overflow the stack. */
    private void countOperator() throws ExpressionException {
        if (++operators > MAX_OPERATORS) {
            throw new ExpressionException("it has more than the limit of " + MAX_OPERATORS + " operators");
        }
    }

    private String peek(int ahead) {
        return at + ahead < tokens.size() ? tokens.get(at + ahead).text() : END.text();
    }

    private boolean accept(String text) {
        boolean found = peek(0).equals(text);
        at += found ? 1 : 0;
        return found;
    }

    private void expect(String text) throws ExpressionException {
        if (!accept(text)) {
            throw unexpected(text.isEmpty() ? "an operator" : "'" + text + "'");
        }
    }

    private ExpressionException unexpected(String wanted) {
        return new ExpressionException(
                "expected " + wanted + (at < tokens.size() ? " but found '" + peek(0) + "'" : " at the end"));
    }
}
