package dev.warptune.common.sass;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MeyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A kernel's SASS, an instruction to a line, without addresses and padding. */
public record Listing(List<String> instructions) {
    private static final Pattern LINE = Pattern.compile("(?m)^\\s*/\\*(\\p{XDigit}+)\\*/\\s*(.*?)\\s*;");

    /** Register numbers, reuse flags and branch targets, which one added instruction can change in all later ones. */
    private static final Pattern INCIDENTAL =
            Pattern.compile("(?<=\\bU?[RPB])\\d+\\b|\\.reuse|(?<=\\b(?:BRA|BSSY|CALL)\\b.{0,40})0x\\p{XDigit}+$");

    private static final int CONTEXT = 3;

    static Listing parse(String printed) {
        List<String> instructions = new ArrayList<>();
        for (Matcher line = LINE.matcher(printed); line.find(); ) {
            String instruction = line.group(2).replaceAll("\\s+", " ");
            // A function ends in a branch to itself, which never runs, and is padded with NOPs.
            String trap = "BRA 0x" + Long.toHexString(Long.parseLong(line.group(1), 16));
            if (!instruction.equals("NOP") && !instruction.equals(trap)) {
                instructions.add(instruction);
            }
        }
        return new Listing(List.copyOf(instructions));
    }

    /** How often each kind of instruction is written, which is not how often it runs. Kinds that are absent have 0. */
    public Map<String, Integer> mix() {
        return InstructionMix.of(instructions);
    }

    /** The lines of a unified diff. Instructions that differ only in register numbers or branch targets are equal. */
    public List<String> diff(Listing other) {
        List<Change> changes = changes(other);
        List<String> lines = new ArrayList<>();
        for (int first = 0; first < changes.size(); ) {
            int next = first + 1;
            while (next < changes.size()
                    && changes.get(next).from() - changes.get(next - 1).to() <= 2 * CONTEXT) {
                next++;
            }
            lines.addAll(hunk(changes.subList(first, next), other));
            first = next;
        }
        return lines;
    }

    /** A range of this listing that is replaced by a range of the other. */
    private record Change(int from, int to, int otherFrom, int otherTo) {}

    /** Joins adjacent changes, so that the removed lines are shown before the added ones. */
    private List<Change> changes(Listing other) {
        List<Change> changes = new ArrayList<>();
        for (AbstractDelta<String> delta : DiffUtils.diff(
                        essentials(), other.essentials(), new MeyersDiffWithLinearSpace<String>())
                .getDeltas()) {
            int from = delta.getSource().getPosition();
            int otherFrom = delta.getTarget().getPosition();
            Change start = !changes.isEmpty() && changes.get(changes.size() - 1).to() == from
                    ? changes.remove(changes.size() - 1)
                    : new Change(from, from, otherFrom, otherFrom);
            changes.add(new Change(
                    start.from(),
                    start.to() + delta.getSource().size(),
                    start.otherFrom(),
                    start.otherTo() + delta.getTarget().size()));
        }
        return changes;
    }

    private List<String> hunk(List<Change> changes, Listing other) {
        Change first = changes.get(0);
        Change last = changes.get(changes.size() - 1);
        int before = Math.min(CONTEXT, first.from());
        int after = Math.min(CONTEXT, instructions.size() - last.to());
        List<String> lines = new ArrayList<>();
        lines.add("@@ -" + range(first.from() - before, last.to() + after) + " +"
                + range(first.otherFrom() - before, last.otherTo() + after) + " @@");
        int at = first.from() - before;
        for (Change change : changes) {
            lines.addAll(marked(" ", at, change.from()));
            lines.addAll(marked("-", change.from(), change.to()));
            lines.addAll(other.marked("+", change.otherFrom(), change.otherTo()));
            at = change.to();
        }
        lines.addAll(marked(" ", at, at + after));
        return lines;
    }

    private static String range(int from, int to) {
        return (from + 1) + "," + (to - from);
    }

    private List<String> marked(String mark, int from, int to) {
        return instructions.subList(from, to).stream().map(mark::concat).toList();
    }

    private List<String> essentials() {
        return instructions.stream()
                .map(instruction -> INCIDENTAL.matcher(instruction).replaceAll(""))
                .toList();
    }
}
