package dev.warptune.common.campaign.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table of numbers under headings, from a CSV file as a spreadsheet saves it. */
public final class Spreadsheet {
    private static final Pattern SPACE = Pattern.compile("\\h");
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?");

    private final String file;
    private final char separator;
    private final List<Line> lines = new ArrayList<>();

    /** Why the text cannot be read to its end with this separator. */
    private @Nullable Problem malformed;

    private record Line(int number, List<String> cells) {
        String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        boolean hasNumber() {
            return cells.stream().anyMatch(SpreadsheetNumber::is);
        }

        /** Blank, a comment or a sum. A line with a number is no comment, since a formula's error starts with # too. */
        boolean isAside() {
            return hasNumber()
                    ? TOTAL.matcher(cell(0)).matches()
                    : cells.stream().allMatch(String::isEmpty) || (cell(0).startsWith("#") && cell(0).length() > 1);
        }
    }

    private Spreadsheet(String file, String text, char separator) {
        this.file = file;
        this.separator = separator;
        int number = 1;
        try (JsonParser csv =
                new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES).createParser(text)) {
            csv.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
            while (csv.nextToken() == JsonToken.START_ARRAY) {
                number = csv.currentLocation().getLineNr();
                List<String> cells = new ArrayList<>();
                while (csv.nextToken() == JsonToken.VALUE_STRING) {
                    cells.add(SPACE.matcher(csv.getText()).replaceAll(" ").strip());
                }
                Line line = new Line(number, cells);
                if (!line.isAside()) {
                    lines.add(line);
                }
            }
        } catch (JsonProcessingException e) {
            malformed = Problem.badInput(file + ":" + number + ": not valid CSV: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each row has the heading of every column of numbers as a key. Columns of text are notes, and are left out. */
    public static List<Entry> rows(String file, byte[] content) {
        String text = Document.decode(file, content);
        return Stream.of(',', ';', '\t', '|')
                .filter(separator -> separator == ',' || text.indexOf(separator) >= 0)
                .map(separator -> new Spreadsheet(file, text, separator))
                .max(Comparator.comparingLong(Spreadsheet::headingCount))
                .orElseThrow()
                .rows();
    }

    /** The headings are on the line before the first number, so a title above them does no harm. */
    private int firstRow() {
        return IntStream.range(0, lines.size())
                .filter(line -> lines.get(line).hasNumber())
                .findFirst()
                .orElse(-1);
    }

    private long headingCount() {
        int first = firstRow();
        return first < 1
                ? first
                : lines.get(first - 1).cells().stream()
                        .filter(cell -> !cell.isEmpty())
                        .count();
    }

    private List<Entry> rows() {
        int first = firstRow();
        if (malformed != null) {
            throw malformed;
        } else if (first < 0) {
            throw Problem.badInput(file + ":1: the file has no row of numbers");
        } else if (first == 0) {
            throw Problem.badInput(file + ":" + lines.get(0).number()
                    + ": there are no headings above the numbers; name the sizes in a first line, such as n,k");
        }
        List<Line> body = lines.subList(first, lines.size());
        Map<String, Integer> columns = columns(lines.get(first - 1), body);
        List<Entry> rows = new ArrayList<>();
        for (Line line : body) {
            Map<String, Entry> cells = new LinkedHashMap<>();
            columns.forEach((name, column) ->
                    cells.put(name, SpreadsheetNumber.plain(cell(line, column, " (" + name + ")"), separator)));
            rows.add(Entry.at(file, line.number(), "", "").as(cells));
        }
        return rows;
    }

    private Map<String, Integer> columns(Line headings, List<Line> body) {
        Map<String, Integer> columns = new LinkedHashMap<>();
        int width = body.stream().mapToInt(line -> line.cells().size()).max().orElseThrow();
        for (int column : IntStream.range(0, width).toArray()) {
            String name = headings.cell(column);
            Line numeric = body.stream()
                    .filter(line -> SpreadsheetNumber.is(line.cell(column)))
                    .findFirst()
                    .orElse(null);
            // pandas and R save the rows' numbers in a first column with no heading.
            if (numeric == null || (name.isEmpty() && column == 0)) {
                continue;
            } else if (name.isEmpty()) {
                throw cell(numeric, column, "")
                        .mistake(Entry.quote(numeric.cell(column)) + " is under no heading"
                                + (separator == ',' ? "; a number that has a comma needs quotes" : ""));
            }
            Integer earlier = columns.put(name, column);
            if (earlier != null) {
                throw cell(headings, column, "")
                        .mistake("the heading " + Entry.quote(name) + " is also in column " + (earlier + 1));
            }
        }
        if (columns.isEmpty()) {
            throw Problem.badInput(file + ":" + headings.number() + ": no column of numbers has a heading");
        }
        return columns;
    }

    private Entry cell(Line line, int column, String heading) {
        return Entry.at(file, line.number(), "column " + (column + 1) + heading, line.cell(column));
    }
}
