package dev.warptune.common.campaign.document;

import dev.warptune.common.problem.Problem;
import dev.warptune.common.problem.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keys from a fixed set, with their values. A key with a blank value counts as absent. */
public final class Mapping {
    private final Entry whole;
    private final Map<String, Entry> entries;

    public Mapping(Entry whole, List<String> known) {
        this.whole = whole;
        this.entries = whole.entries();
        for (Map.Entry<String, Entry> pair : entries.entrySet()) {
            String key = pair.getKey();
            if (!known.contains(key)) {
                throw Problem.badInput(pair.getValue().place() + ": unknown key " + Entry.quote(key)
                        + (whole.label().isEmpty() ? "" : " in " + whole.label())
                        + (key.contains(":") ? "; put a space after the colon" : Spelling.advice(key, known)));
            }
        }
    }

    public Optional<Entry> find(String key) {
        Entry entry = entries.get(key);
        return entry == null || entry.isBlank() ? Optional.empty() : Optional.of(entry);
    }

    public Entry require(String key) {
        Entry entry = entries.get(key);
        if (entry == null) {
            throw whole.mistake("the key '" + key + "' is missing");
        } else if (entry.isBlank()) {
            throw entry.mistake("it has no value");
        }
        return entry;
    }

    /** Empty if the key is absent. */
    public List<Entry> items(String key) {
        return find(key).map(Entry::items).orElse(List.of());
    }

    /** Empty if the key is absent. */
    public Map<String, Entry> entries(String key) {
        return find(key).map(Entry::entries).orElse(Map.of());
    }

    public boolean flag(String key) {
        return find(key).map(Entry::flag).orElse(false);
    }

    /** Refuses keys that would have no effect. */
    public void forbid(String why, String... keys) {
        for (String key : keys) {
            if (find(key).isPresent()) {
                throw require(key).mistake(why);
            }
        }
    }

    public Problem mistake(String cause) {
        return whole.mistake(cause);
    }
}
