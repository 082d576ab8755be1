package dev.warptune.coordinator.dashboard;

import dev.warptune.common.content.Hash;
import dev.warptune.common.http.Refusal;
import dev.warptune.common.problem.Problem;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The dashboard's own page, with its files as data: URLs and one campaign's answers in place of a server. */
final class HtmlReport {
    private static final Pattern IMPORT = Pattern.compile("from \"\\./([a-z-]+\\.js)\"");
    private static final Pattern LINK = Pattern.compile("(href|src)=\"assets/([^\"]+)\"");

    private final String name;
    private final Map<String, Object> answers = new LinkedHashMap<>();

    /** @param answers by question and target */
    private record Contents(String name, Instant made, Map<String, Object> answers) {}

    private record ImportMap(Map<String, String> imports) {}

    HtmlReport(String name) {
        this.name = name;
    }

    /** If a question has no answer, as when nothing passed, the report holds the server's refusal instead. */
    void add(String question, String target, Supplier<Object> answer) {
        String key = question + " " + target;
        try {
            answers.put(key, answer.get());
        } catch (Problem problem) {
            if (problem.kind() == Problem.Kind.ENVIRONMENT) {
                throw problem;
            }
            answers.put(key, new Refusal(problem.getMessage()));
        }
    }

    byte[] page() {
        Map<String, String> modules = new TreeMap<>();
        gather("main.js", modules);
        String imports = embedded(new ImportMap(modules));
        String hash = Base64.getEncoder()
                .encodeToString(
                        Hash.of(imports.getBytes(StandardCharsets.UTF_8)).bytes());
        String head = Assets.text("report-head.html")
                .formatted(
                        Assets.resource(Assets.LIBRARY + "NOTICE").strip(),
                        Assets.policy("data: 'sha256-" + hash + "'", "data:"),
                        imports,
                        embedded(new Contents(name, Instant.now(), answers)));
        return LINK.matcher(Assets.text(Assets.PAGE))
                .replaceAll(link -> link.group(1) + "=\"" + inline(link.group(2)) + "\"")
                .replace("<!-- report -->", head)
                .getBytes(StandardCharsets.UTF_8);
    }

    private static void gather(String module, Map<String, String> modules) {
        if (modules.putIfAbsent(module, inline(module)) == null) {
            IMPORT.matcher(Assets.text(module)).results().forEach(found -> gather(found.group(1), modules));
        }
    }

    /** Nothing can be relative to a data: URL, so modules import each other by the names in the import map. */
    private static String inline(String file) {
        String text = IMPORT.matcher(Assets.text(file)).replaceAll("from \"$1\"");
        return "data:" + Assets.type(file) + ";base64,"
                + Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Escapes "<", so that no text can end the script element or open a comment. */
    private static String embedded(Object document) {
        return new String(Views.json(document), StandardCharsets.UTF_8).replace("<", "\\u003c");
    }
}
