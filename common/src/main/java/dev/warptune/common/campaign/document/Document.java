package dev.warptune.common.campaign.document;

import dev.warptune.common.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Parses YAML, and so JSON, as far as a tree of text with line numbers. No object is built from it, and YAML's guesses
 * at types are not used, so {@code no} stays a word and {@code 010} is not eight.
 */
public final class Document {
    private static final Pattern BRACED = Pattern.compile("\\s*\\{");
    private static final Pattern TAB_INDENT = Pattern.compile("(?m)^ *+\\t[ \\t]*+[^\\s#]");
    private static final Pattern SPACE_INDENT = Pattern.compile("(?m)^ [ \\t]*+[^\\s#]");

    private static final Pattern SLASH_COMMENT = Pattern.compile("(?m)^ *+/[/*]");

    /** Editors allow whole-line comments in JSON. In YAML, or after a value, // may be a floor division. */
    private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^[ \\t]*+//.*");

    private static final Pattern QUOTED_KEY = Pattern.compile("\\s*\\{\\s*\"");

    private Document() {}

    public static Entry parse(String file, byte[] content) {
        // Text pasted from a web page has no-break spaces, which look like the spaces that YAML needs.
        String typed = decode(file, content).replace('\u00a0', ' ');
        String uncommented = COMMENT_LINE.matcher(typed).replaceAll("");
        String text = QUOTED_KEY.matcher(uncommented).lookingAt()
                ? jsonAsYaml(uncommented)
                : BRACED.matcher(typed).lookingAt() ? jsonAsYaml(typed) : withoutTabs(file, typed);
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try {
            Node root = new Acyclic(file, text, options).getSingleNode();
            if (root == null) {
                throw Problem.badInput(file + ":1: the file is empty");
            }
            return Entry.root(file, root);
        } catch (MarkedYAMLException e) {
            throw Problem.badInput(describe(file, text, e));
        } catch (ReaderException e) {
            throw Problem.badInput(String.format(
                    Locale.ROOT,
                    "%s:%d: the character U+%04X is not allowed; save the file as UTF-8 text",
                    file,
                    line(text, text.indexOf(e.getCodePoint())),
                    e.getCodePoint()));
        } catch (YAMLException e) {
            throw Problem.badInput(file + ": "
                    + String.valueOf(e.getMessage())
                            .replace("Nesting Depth exceeded max", "it nests deeper than the limit of")
                            .replace(
                                    "Number of aliases for non-scalar nodes exceeds the specified max=",
                                    "it has more aliases of lists or maps than the limit of "));
        }
    }

    static String decode(String file, byte[] content) {
        StringWriter text = new StringWriter();
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(content))) {
            reader.transferTo(text);
        } catch (CharacterCodingException e) {
            throw Problem.badInput(file + ": the file is not UTF-8 text; save it as UTF-8");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** JSON allows two things that the parser does not: tabs between values, and a backslash before a slash. */
    private static String jsonAsYaml(String json) {
        return json.replace('\t', ' ').replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2");
    }

    /** YAML forbids tabs, but they are ambiguous only where some lines are indented with them and some are not. */
    private static String withoutTabs(String file, String text) {
        Matcher tab = TAB_INDENT.matcher(text);
        if (tab.find() && SPACE_INDENT.matcher(text).find()) {
            throw Problem.badInput(file + ":" + line(text, tab.start())
                    + ": this line is indented with a tab and others with spaces; use spaces throughout");
        }
        return text.replace("\t", "  ");
    }

    private static long line(String text, int position) {
        return text.substring(0, position + 1).lines().count();
    }

    private static String describe(String file, String text, MarkedYAMLException e) {
        Matcher comment = SLASH_COMMENT.matcher(text);
        if (comment.find()) {
            return file + ":" + line(text, comment.start()) + ": a comment starts with '#', not with '/'";
        }
        if (text.stripLeading().startsWith("```")) {
            return file + ":" + line(text, text.indexOf('`')) + ": remove the lines of backticks, which are Markdown's";
        }
        Mark at = e.getProblemMark();
        Mark from = e.getContextMark();
        String context = from == null || from.getLine() == at.getLine()
                ? ""
                : " (" + e.getContext() + " that starts on line " + (from.getLine() + 1) + ")";
        return file + ":" + (at.getLine() + 1) + ": not valid YAML or JSON at column " + (at.getColumn() + 1) + ": "
                + e.getProblem() + context + "; check the indentation and brackets, and put double quotes around an"
                + " expression that holds brackets or quotes";
    }

    /** Refuses an anchor that is used within itself, since merging its keys would never end. */
    private static final class Acyclic extends Composer {
        private final String file;

        Acyclic(String file, String text, LoaderOptions options) {
            super(new ParserImpl(new StreamReader(text), options), new Untyped(), options);
            this.file = file;
        }

        @Override
        protected void composeMappingChildren(List<NodeTuple> children, MappingNode node) {
            super.composeMappingChildren(children, node);
            if (node.isTwoStepsConstruction()) {
                throw Problem.badInput(file + ":" + (node.getStartMark().getLine() + 1) + ": the anchor &"
                        + node.getAnchor() + " is used within itself");
            }
        }
    }

    private static final class Untyped extends Resolver {
        @Override
        protected void addImplicitResolvers() {
            addImplicitResolver(Tag.MERGE, MERGE, "<");
            addImplicitResolver(Tag.NULL, NULL, "~nN\0");
            addImplicitResolver(Tag.NULL, EMPTY, null);
        }
    }
}
