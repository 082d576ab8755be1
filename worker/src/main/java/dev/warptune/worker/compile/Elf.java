package dev.warptune.worker.compile;

import dev.warptune.common.content.Hash;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The sections and symbols of a cubin or a shared library. Both are 64-bit little-endian ELF. */
final class Elf {
    private static final int SYMBOL_TABLE = 2;
    private static final int RELOCATIONS = 4;
    private static final int NOTE = 7;
    private static final int NO_BITS = 8;
    private static final int SHORT_RELOCATIONS = 9;
    private static final int DYNAMIC_SYMBOLS = 11;
    private static final int OBJECT = 1;
    private static final int ENTRY_BYTES = 24;
    private static final int SHORT_ENTRY_BYTES = 16;

    private final ByteBuffer file;
    private final List<Section> sections = new ArrayList<>();

    record Section(String name, int type, long flags, int offset, long size, int link) {
        boolean writable() {
            return (flags & 1) != 0;
        }

        boolean loaded() {
            return (flags & 2) != 0 && type != NOTE && size > 0;
        }
    }

    record Variable(String name, Section section, long offset, long size) {}

    Elf(byte[] image) {
        file = ByteBuffer.wrap(image).order(ByteOrder.LITTLE_ENDIAN);
        int table = (int) file.getLong(0x28);
        int stride = file.getChar(0x3a);
        int names = (int) file.getLong(table + stride * file.getChar(0x3e) + 24);
        for (int i = 0; i < file.getChar(0x3c); i++) {
            int at = table + i * stride;
            sections.add(new Section(
                    text(names + file.getInt(at)),
                    file.getInt(at + 4),
                    file.getLong(at + 8),
                    (int) file.getLong(at + 24),
                    file.getLong(at + 32),
                    file.getInt(at + 40)));
        }
    }

    List<Section> sections() {
        return sections;
    }

    /** Those that can be looked up once the image is loaded. */
    List<Variable> variables() {
        List<Variable> variables = new ArrayList<>();
        ofType(DYNAMIC_SYMBOLS).or(() -> ofType(SYMBOL_TABLE)).ifPresent(table -> {
            for (int at = table.offset(); at < table.offset() + table.size(); at += ENTRY_BYTES) {
                int home = file.getChar(at + 6);
                if ((file.get(at + 4) & 15) == OBJECT && home > 0 && home < sections.size()) {
                    variables.add(new Variable(
                            symbolName(table, at), sections.get(home), file.getLong(at + 8), file.getLong(at + 16)));
                }
            }
        });
        return variables;
    }

    /** Hashes what the sections will hold once loaded, and the other facts. */
    Hash digest(Stream<Section> chosen, String facts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        StringBuilder layout = new StringBuilder(facts);
        chosen.filter(Section::loaded).forEach(section -> {
            layout.append(' ').append(section.size()).append(relocations(section));
            if (section.type() != NO_BITS && section.offset() + section.size() <= file.limit()) {
                content.write(file.array(), section.offset(), (int) section.size());
            }
        });
        content.writeBytes(layout.toString().getBytes(StandardCharsets.UTF_8));
        return Hash.of(content.toByteArray());
    }

    /** Those whose addresses the loader fills in. */
    List<String> symbolsUsedBy(Section user) {
        List<String> names = new ArrayList<>();
        for (Section list : sections) {
            if ((list.type() == RELOCATIONS && list.name().equals(".rela" + user.name()))
                    || (list.type() == SHORT_RELOCATIONS && list.name().equals(".rel" + user.name()))) {
                Section table = sections.get(list.link());
                int stride = list.type() == RELOCATIONS ? ENTRY_BYTES : SHORT_ENTRY_BYTES;
                for (int at = list.offset(); at < list.offset() + list.size(); at += stride) {
                    names.add(symbolName(table, table.offset() + file.getInt(at + 12) * ENTRY_BYTES));
                }
            }
        }
        return names;
    }

    /** Which symbol's address goes where in the section. */
    private List<String> relocations(Section target) {
        List<String> places = new ArrayList<>();
        for (Section list : sections) {
            if (list.type() == RELOCATIONS && list.name().equals(".rela" + target.name())) {
                Section table = sections.get(list.link());
                for (int at = list.offset(); at < list.offset() + list.size(); at += ENTRY_BYTES) {
                    String symbol = symbolName(table, table.offset() + file.getInt(at + 12) * ENTRY_BYTES);
                    places.add(file.getLong(at) + "=" + symbol + "+" + file.getLong(at + 16));
                }
            }
        }
        return places;
    }

    private Optional<Section> ofType(int type) {
        return sections.stream().filter(section -> section.type() == type).findFirst();
    }

    private String symbolName(Section table, int at) {
        return text(sections.get(table.link()).offset() + file.getInt(at));
    }

    private String text(int start) {
        int end = start;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), start, end - start, StandardCharsets.UTF_8);
    }
}
