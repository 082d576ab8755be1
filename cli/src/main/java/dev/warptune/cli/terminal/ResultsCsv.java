package dev.warptune.cli.terminal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.Resources;
import dev.warptune.coordinator.query.ResultRow;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Results with a column for each size, parameter and metric. No text in them becomes a formula in a spreadsheet. */
public final class ResultsCsv {
    /** Includes the full-width signs, which also start a formula in spreadsheets of East Asian locales. */
    private static final Pattern FORMULA = Pattern.compile("^[\\s\\h]*[=+@＝＋＠－-]|^[\\t\\r]");

    private ResultsCsv() {}

    /** @param source is read twice: runs of a campaign may differ in their parameters, and the heading needs them all */
    public static void write(Consumer<Consumer<ResultRow>> source, OutputStream out) throws IOException {
        Set<String> sizes = new LinkedHashSet<>();
        Set<String> parameters = new LinkedHashSet<>();
        Set<String> metrics = new LinkedHashSet<>();
        source.accept(row -> {
            metrics.addAll(metrics(row).keySet());
            sizes.addAll(row.size().values().keySet());
            parameters.addAll(row.config().values().keySet());
        });
        try (SequenceWriter csv = new CsvMapper()
                .writer()
                .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .without(com.fasterxml.jackson.databind.SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .writeValues(out)) {
            csv.write(heading(sizes, parameters, metrics));
            source.accept(row -> {
                try {
                    csv.write(cells(row, sizes, parameters, metrics));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    private static List<String> heading(Set<String> sizes, Set<String> parameters, Set<String> metrics) {
        List<String> last = List.of(
                "status",
                "time_us",
                "finalist",
                "replayed",
                "imported_from",
                "registers",
                "spill_bytes",
                "shared_bytes",
                "occupancy",
                "message");
        List<String> names = new ArrayList<>(List.of("device", "arch"));
        sizes.forEach(size -> names.add(names.contains(size) || last.contains(size) ? "size." + size : size));
        parameters.forEach(name -> names.add(names.contains(name) || last.contains(name) ? "config." + name : name));
        names.addAll(last);
        metrics.forEach(name -> names.add(names.contains(name) ? "metric." + name : name));
        return names.stream().map(ResultsCsv::text).toList();
    }

    private static List<String> cells(ResultRow row, Set<String> sizes, Set<String> parameters, Set<String> metrics) {
        List<String> cells = new ArrayList<>(List.of(text(row.device()), text(row.arch())));
        sizes.forEach(size -> cells.add(cell(row.size().values().get(size))));
        parameters.forEach(name -> cells.add(cell(row.config().values().get(name))));
        cells.addAll(List.of(
                row.status().toString(),
                Objects.toString(row.timeUs(), ""),
                Boolean.toString(row.finalist()),
                Boolean.toString(row.replayed()),
                text(Objects.toString(row.importedFrom(), ""))));
        Resources used = row.resources();
        cells.addAll(
                used == null
                        ? Collections.nCopies(4, "")
                        : List.of(
                                Integer.toString(used.registers()),
                                Integer.toString(used.spillStoreBytes()),
                                Long.toString(used.sharedBytes()),
                                Double.toString(used.occupancy())));
        cells.add(text(Objects.toString(row.message(), "")));
        metrics.forEach(name -> cells.add(Objects.toString(metrics(row).get(name), "")));
        return cells;
    }

    private static Map<String, Double> metrics(ResultRow row) {
        return Objects.requireNonNullElse(row.metrics(), Map.of());
    }

    private static String cell(@Nullable Value value) {
        return value instanceof Value.Word word ? text(word.value()) : Objects.toString(value, "");
    }

    private static String text(String text) {
        return FORMULA.matcher(text).find() ? "'" + text : text;
    }
}
