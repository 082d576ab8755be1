package dev.warptune.common.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonAgreementTest {
    @TempDir
    Path folder;

    @Test
    void tenThousandGeneratedExpressionsMeanWhatTheyMeanInPython() throws Exception {
        Generator generator = new Generator(1);
        List<String> texts = Stream.concat(
                        Stream.generate(() -> generator.any(4)).limit(10_000),
                        Stream.generate(() -> generator.constraint(3)).limit(2_000))
                .toList();
        List<String> expected = python(texts);

        List<String> differences = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            String ours = ours(texts.get(i));
            if (!ours.equals("limit") && !ours.equals(withJavaFloats(expected.get(i)))) {
                differences.add(texts.get(i) + "  gives " + ours + ", not " + expected.get(i));
            }
        }
        differences.sort(Comparator.comparing(String::length));
        assertThat(differences.stream().limit(10)).isEmpty();
        assertThat(texts.stream().map(PythonAgreementTest::ours).filter("limit"::equals))
                .hasSizeLessThan(100);
        assertThat(Collections.frequency(expected, "error")).isBetween(500, 4_000);
    }

    private static String ours(String text) {
        try {
            return show(ExpressionTest.evaluate(text));
        } catch (ExpressionException e) {
            return e.getMessage().contains("the limit of") ? "limit" : "error";
        }
    }

    private static String show(Datum datum) {
        if (datum instanceof Datum.Sequence sequence) {
            return sequence.items().stream()
                    .map(item -> " " + show(item))
                    .collect(Collectors.joining("", datum.type(), " end"));
        }
        return (datum instanceof Datum.Real ? "float:" : "") + datum;
    }

    private static String withJavaFloats(String shown) {
        return Pattern.compile("float:(\\S+)")
                .matcher(shown)
                .replaceAll(number -> "float:" + Double.parseDouble(number.group(1)));
    }

    private List<String> python(List<String> texts) throws Exception {
        Path script = Path.of(
                Objects.requireNonNull(getClass().getResource("evaluate.py")).toURI());
        Path answers = folder.resolve("answers");
        ProcessBuilder command = new ProcessBuilder("python3", script.toString())
                .redirectInput(Files.write(folder.resolve("expressions"), texts).toFile())
                .redirectOutput(answers.toFile())
                .redirectErrorStream(true);
        Process python;
        try {
            python = command.start();
        } catch (IOException e) {
            return abort("python3 is not installed");
        }
        try {
            assertThat(python.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            python.destroyForcibly();
        }
        List<String> lines = Files.readAllLines(answers);
        assertThat(lines.size()).as(lines.get(lines.size() - 1)).isEqualTo(texts.size());
        return lines;
    }
}
