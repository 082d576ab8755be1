package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.document.Spreadsheet;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.problem.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads the key {@code sizes} as rows that all have the same names. Sizes that are given by name are a single row. */
final class SizesReader {
    private static final String FILE = "file";
    private static final int MAX_BYTES = 1 << 20;

    private SizesReader() {}

    static List<Entry> rows(Entry sizes, FileTree tree, Path folder) {
        List<Entry> rows =
                sizes.isList() ? listed(sizes) : namesFile(sizes) ? ofFile(sizes, tree, folder) : List.of(sizes);
        CampaignFile.requireFew(rows.get(0));
        rows.forEach(row -> requireNamesOf(rows.get(0), row));
        return rows;
    }

    private static List<Entry> listed(Entry sizes) {
        if (sizes.items().isEmpty()) {
            throw sizes.mistake("the list has no rows");
        }
        for (Entry row : sizes.items()) {
            if (row.isText() || row.isList() || row.entries().isEmpty()) {
                throw row.mistake("a row names its sizes, as in {n: 1024, k: 4096}");
            }
        }
        return sizes.items();
    }

    /** A size may itself be called "file", so only a value that is no expression is taken for a path. */
    private static boolean namesFile(Entry sizes) {
        if (sizes.isText() && !sizes.isBlank()) {
            throw sizes.mistake("expected keys with values, a list of rows or {file: shapes.csv} but found "
                    + Entry.quote(sizes.text()));
        }
        Entry file = sizes.entries().get(FILE);
        if (file == null || !file.isText() || file.isBlank()) {
            return false;
        }
        try {
            Expression.compile(
                    "[" + file.text() + "]", List.copyOf(sizes.entries().keySet()));
            return false;
        } catch (ExpressionException notAnExpression) {
            return true;
        }
    }

    /** The file's columns take the place of its key, so the other keys apply to every row. */
    private static List<Entry> ofFile(Entry sizes, FileTree tree, Path folder) {
        Map<String, Entry> keys = sizes.entries();
        Entry file = Objects.requireNonNull(keys.get(FILE));
        byte[] content;
        try {
            content = tree.readSizes(tree.require(folder, file, file.text()), MAX_BYTES);
        } catch (IOException e) {
            throw file.mistake(Entry.quote(file.text()) + ": " + FileTree.cause(e));
        }
        // Layers of a model often have the same shape.
        Set<String> seen = new HashSet<>();
        return Spreadsheet.rows(file.text(), content).stream()
                .filter(row -> seen.add(row.outline()))
                .map(row -> {
                    Map<String, Entry> all = new LinkedHashMap<>();
                    keys.forEach((name, values) -> {
                        if (name.equals(FILE)) {
                            all.putAll(row.entries());
                        } else if (row.entries().containsKey(name)) {
                            throw values.mistake(Entry.quote(file.text()) + " also has a column of this name");
                        } else {
                            all.put(name, values);
                        }
                    });
                    return row.as(all);
                })
                .toList();
    }

    private static void requireNamesOf(Entry first, Entry row) {
        Set<String> names = first.entries().keySet();
        row.entries().forEach((name, value) -> {
            if (!names.contains(name)) {
                throw value.mistake("all rows need the same names, but the first has no " + Entry.quote(name)
                        + Spelling.advice(name, names));
            }
        });
        for (String name : names) {
            if (!row.entries().containsKey(name)) {
                throw row.mistake("all rows need the same names, but this one lacks " + Entry.quote(name));
            }
        }
    }
}
