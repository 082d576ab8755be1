package dev.warptune.cli.terminal;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gathers what is said of several sizes, so that each thing is said once, with the sizes that it concerns. */
final class SizeNotes {
    private static final int SIZES_NAMED = 20;

    /** A number, or the value of a parameter. Notes that differ only in these say the same thing. */
    private static final Pattern FIGURE = Pattern.compile("(?<=\\w=)[^,) ]+|(?<![\\w.])[0-9][0-9.,]*(?<![.,])");

    private final Set<Config> all;
    private final Map<String, List<Note>> notes = new LinkedHashMap<>();

    private record Note(Config size, String text) {}

    SizeNotes(Collection<Config> all) {
        this.all = new LinkedHashSet<>(all);
    }

    void add(Config size, String text) {
        List<Note> alike = notes.computeIfAbsent(FIGURE.matcher(text).replaceAll("#"), first -> new ArrayList<>());
        if (alike.stream()
                .anyMatch(note -> note.size().equals(size) && !note.text().equals(text))) {
            // Two notes on one size are two things, however alike they read.
            alike = notes.computeIfAbsent(text, first -> new ArrayList<>());
        }
        alike.add(new Note(size, text));
    }

    List<String> lines() {
        return notes.values().stream().map(this::line).toList();
    }

    private String line(List<Note> alike) {
        Note first = alike.get(0);
        boolean same = alike.stream().allMatch(note -> note.text().equals(first.text()));
        return all.size() == 1
                ? first.text()
                : first.text() + " [at " + named(alike.stream().map(Note::size).toList())
                        + (same ? "" : "; the figures are for " + first.size()) + "]";
    }

    /** As briefly as they can be told from the rest. */
    String named(List<Config> listed) {
        Set<Config> sizes = new LinkedHashSet<>(listed);
        if (sizes.size() == 1) {
            return listed.get(0).toString();
        } else if (sizes.equals(all)) {
            return "all " + Words.count(all.size(), "size");
        }
        for (String name : listed.get(0).values().keySet()) {
            List<Value> values = sizes.stream()
                    .map(size -> size.values().get(name))
                    .distinct()
                    .toList();
            if (values.size() < Math.min(sizes.size(), SIZES_NAMED)
                    && !values.contains(null)
                    && all.stream()
                            .allMatch(size -> sizes.contains(size)
                                    == values.contains(size.values().get(name)))) {
                return "the " + Words.count(sizes.size(), "size") + " with "
                        + values.stream().map(value -> name + "=" + value).collect(Collectors.joining(" or "));
            }
        }
        return sizes.stream().limit(SIZES_NAMED).map(Config::toString).collect(Collectors.joining("; "))
                + (sizes.size() > SIZES_NAMED ? " and " + (sizes.size() - SIZES_NAMED) + " more sizes" : "");
    }
}
