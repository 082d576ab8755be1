package dev.warptune.cli.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** One page of the manual. */
record Page(Path file, Node document) {
    static final Path ROOT = Path.of(System.getProperty("warptune.root"));

    /** @param marks the text of the comments that stand right before it */
    record Block(String language, String text, List<String> marks) {}

    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>();
        for (String place : List.of("README.md", "docs", "configs", "deploy")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(place))) {
                for (Path file : files.filter(each -> each.toString().endsWith(".md"))
                        .sorted()
                        .toList()) {
                    pages.add(read(file));
                }
            }
        }
        return pages;
    }

    static Page read(Path file) throws IOException {
        return new Page(file, Parser.builder().build().parse(Files.readString(file)));
    }

    List<Block> blocks() {
        return within(document, FencedCodeBlock.class).map(Page::block).toList();
    }

    List<String> codeSpans() {
        return within(document, Code.class).map(Code::getLiteral).toList();
    }

    /** Those that do not leave the project. */
    List<String> links() {
        return Stream.concat(
                        within(document, Link.class).map(Link::getDestination),
                        within(document, Image.class).map(Image::getDestination))
                .filter(link -> !link.contains("://"))
                .toList();
    }

    /** As GitHub makes them. */
    List<String> anchors() {
        return within(document, Heading.class)
                .map(heading -> within(heading, Node.class)
                        .map(part -> part instanceof Text text
                                ? text.getLiteral()
                                : part instanceof Code code ? code.getLiteral() : "")
                        .collect(Collectors.joining())
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return ROOT.relativize(file).toString();
    }

    private static Block block(FencedCodeBlock code) {
        List<String> marks = new ArrayList<>();
        for (Node before = code.getPrevious(); before instanceof HtmlBlock comment; before = before.getPrevious()) {
            marks.add(0, comment.getLiteral().replaceAll("^<!--|-->\\s*$", "").strip());
        }
        return new Block(code.getInfo(), code.getLiteral(), marks);
    }

    private static <T> Stream<T> within(Node parent, Class<T> kind) {
        return Stream.iterate(parent.getFirstChild(), child -> child != null, Node::getNext)
                .flatMap(child ->
                        Stream.concat(Stream.of(child).filter(kind::isInstance).map(kind::cast), within(child, kind)));
    }
}
