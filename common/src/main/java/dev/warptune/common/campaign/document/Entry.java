package dev.warptune.common.campaign.document;

import dev.warptune.common.expression.Expression;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A value in a campaign file, with the place and the label that error messages give it. */
public final class Entry {
    private static final int MAX_QUOTED_CHARS = 120;

    private final String file;
    private final int line;
    private final String label;
    private final Node node;

    private Entry(String file, Node start, String label, Node node) {
        this.file = file;
        this.line = start.getStartMark().getLine() + 1;
        this.label = label;
        this.node = node;
        if (node.getTag().getValue().startsWith("!")) {
            throw mistake("YAML reads a leading '!' as a tag; write 'not', as in Python");
        }
    }

    static Entry root(String file, Node node) {
        return new Entry(file, node, "", node);
    }

    /** A value from a file that is not YAML. */
    static Entry at(String file, int line, String label, String text) {
        Mark mark = new Mark(file, 0, line - 1, 0, new int[0], 0);
        Node node = new ScalarNode(Tag.STR, text, mark, mark, ScalarStyle.PLAIN);
        return new Entry(file, node, label, node);
    }

    /** Quotes a user's text, shortened to fit one line of a message. */
    public static String quote(String text) {
        String brief = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return "'" + brief.replaceAll("\\p{Cntrl}", " ") + "'";
    }

    public String place() {
        return file + ":" + line;
    }

    /** The keys that lead here, such as {@code launch.grid}. */
    public String label() {
        return label;
    }

    /** Changes the label, except of a map restated from another format, which keeps that format's label. */
    public Entry labelled(String other) {
        return node instanceof Keys ? this : new Entry(file, node, other, node);
    }

    /** Another value under this entry's place and label, for restating a file of another format. */
    public Entry as(String text) {
        return as(new ScalarNode(Tag.STR, text, node.getStartMark(), node.getEndMark(), ScalarStyle.DOUBLE_QUOTED));
    }

    public Entry as(List<Entry> items) {
        return as(new Items(node, List.copyOf(items)));
    }

    public Entry as(Map<String, Entry> entries) {
        return as(new Keys(node, new LinkedHashMap<>(entries)));
    }

    private Entry as(Node other) {
        return new Entry(file, node, label, other);
    }

    /** Another value in the same place. */
    public Entry saying(String text) {
        return new Entry(
                file,
                node,
                label,
                new ScalarNode(Tag.STR, text, node.getStartMark(), node.getEndMark(), ScalarStyle.PLAIN));
    }

    /** The place and the label, with which an error message starts. */
    public String origin() {
        return label.isEmpty() ? place() : place() + ": " + label;
    }

    public Problem mistake(String cause) {
        return Problem.badInput(origin() + ": " + cause);
    }

    public boolean isText() {
        return node instanceof ScalarNode;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    /** A key with nothing after it, or {@code null}. */
    public boolean isBlank() {
        return node.getTag().equals(Tag.NULL);
    }

    public String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue().strip();
        }
        throw mistake("expected one value but found " + (isList() ? "a list" : "keys"));
    }

    public boolean isFlag() {
        return List.of("true", "yes", "on", "false", "no", "off").contains(text().toLowerCase(Locale.ROOT));
    }

    public boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw mistake("expected true or false but found " + quote(text()));
        };
    }

    /** The choice that this entry names, ignoring case. An enum constant is matched by its name. */
    public <E> E oneOf(E[] choices) {
        List<String> names = new ArrayList<>();
        for (E choice : choices) {
            String name = choice instanceof Enum<?> constant ? constant.name() : choice.toString();
            if (name.equalsIgnoreCase(text())) {
                return choice;
            }
            names.add(name.toLowerCase(Locale.ROOT));
        }
        throw mistake("unknown value " + quote(text()) + Spelling.advice(text(), names));
    }

    /** The items of a list. Anything else is a list of one. */
    public List<Entry> items() {
        if (node instanceof Items restated) {
            return restated.items;
        }
        if (!(node instanceof SequenceNode list)) {
            return List.of(this);
        }
        List<Entry> items = new ArrayList<>();
        List<Node> nodes = list.getValue();
        for (int i = 0; i < nodes.size(); ) {
            Node start = nodes.get(i++);
            Node item = start;
            while (i < nodes.size() && cutAtComma(item, '(', ')') && nodes.get(i) instanceof ScalarNode rest) {
                item = rejoin(item, rest);
                i++;
            }
            items.add(new Entry(file, start, label, item));
        }
        return items;
    }

    /** In the file's order. */
    public Map<String, Entry> entries() {
        if (node instanceof Keys restated) {
            return restated.entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw mistake("expected keys with values (key: value) but found " + (isList() ? "a list" : quote(text())));
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        List<NodeTuple> pairs = mapping.getValue();
        for (int i = 0; i < pairs.size(); ) {
            Node keyNode = pairs.get(i).getKeyNode();
            Node value = pairs.get(i++).getValueNode();
            while (i < pairs.size()
                    && (cutAtComma(value, '(', ')') || cutAtComma(value, '<', '>'))
                    && pairs.get(i).getValueNode().getTag().equals(Tag.NULL)
                    && pairs.get(i).getKeyNode() instanceof ScalarNode rest) {
                value = rejoin(value, rest);
                i++;
            }
            String key = new Entry(file, keyNode, label, keyNode).text();
            Entry entry = new Entry(file, keyNode, label.isEmpty() ? key : label + "." + key, value);
            Entry earlier = entries.put(key, entry);
            if (earlier != null) {
                throw entry.mistake("duplicate key; it is also on line " + earlier.line);
            }
        }
        return entries;
    }

    /** The content as a text that does not depend on layout, quotes or comments. */
    public String outline() {
        if (isText()) {
            return text().length() + ":" + text();
        } else if (isList()) {
            return items().stream().map(Entry::outline).toList().toString();
        }
        Map<String, String> outlines = new LinkedHashMap<>();
        entries().forEach((key, value) -> outlines.put(key, value.outline()));
        return outlines.toString();
    }

    public Mapping section(String... keys) {
        return new Mapping(this, List.of(keys));
    }

    /** Within brackets or braces, YAML ends a value at the comma of {@code ceil_div(n, 4)} or {@code k<T, N>}. */
    private boolean cutAtComma(Node value, char open, char close) {
        if (((CollectionNode<?>) node).getFlowStyle() != FlowStyle.FLOW
                || !(value instanceof ScalarNode scalar)
                || !scalar.isPlain()
                || scalar.getValue().length() > Expression.MAX_CHARS) {
            return false;
        }
        int depth = 0;
        for (int i = 0; i < scalar.getValue().length(); i++) {
            char c = scalar.getValue().charAt(i);
            depth += c == open ? 1 : c == close ? -1 : 0;
        }
        return depth > 0;
    }

    private static Node rejoin(Node first, ScalarNode rest) {
        ScalarNode start = (ScalarNode) first;
        String tail = rest.isPlain() ? rest.getValue() : "'" + rest.getValue() + "'";
        return new ScalarNode(
                Tag.STR,
                start.getValue() + ", " + tail,
                start.getStartMark(),
                rest.getEndMark(),
                start.getScalarStyle());
    }

    private static final class Items extends SequenceNode {
        private final List<Entry> items;

        Items(Node at, List<Entry> items) {
            super(Tag.SEQ, true, List.of(), at.getStartMark(), at.getEndMark(), FlowStyle.BLOCK);
            this.items = items;
        }
    }

    private static final class Keys extends MappingNode {
        private final Map<String, Entry> entries;

        Keys(Node at, Map<String, Entry> entries) {
            super(Tag.MAP, true, List.of(), at.getStartMark(), at.getEndMark(), FlowStyle.BLOCK);
            this.entries = entries;
        }
    }
}
