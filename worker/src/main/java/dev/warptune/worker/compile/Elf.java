package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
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
@Internal
public final class Elf {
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

    public record Section(String name, int type, long flags, int offset, long size, int link) {
        public boolean writable() {
            return (flags & 1) != 0;
        }

        boolean loaded() {
            return (flags & 2) != 0 && type != NOTE && size > 0;
        }
    }

    public record Variable(String name, Section section, long offset, long size) {}

    private record Relocation(long offset, String symbol, long addend) {
        @Override
        public String toString() {
            return offset + "=" + symbol + "+" + addend;
        }
    }

    public Elf(byte[] image) {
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

    public List<Section> sections() {
        return sections;
    }

    /** The variables that can be looked up once the image is loaded. */
    public List<Variable> variables() {
        List<Variable> variables = new ArrayList<>();
        symbols().ifPresent(table -> {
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

    /** Hashes what the sections will hold once loaded, together with {@code facts}. */
    public Hash digest(Stream<Section> chosen, String facts) {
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

    /** The symbols whose addresses the loader writes into the section. */
    List<String> symbolsUsedBy(Section user) {
        return relocations(user).stream().map(Relocation::symbol).toList();
    }

    /** Code for GPUs before sm_90 has the short form, whose addend is in the section itself. */
    private List<Relocation> relocations(Section target) {
        List<Relocation> places = new ArrayList<>();
        for (Section list : sections) {
            boolean full = list.type() == RELOCATIONS && list.name().equals(".rela" + target.name());
            if (full || (list.type() == SHORT_RELOCATIONS && list.name().equals(".rel" + target.name()))) {
                // Ignore the relocation section's link to its symbol table, which NVRTC 12.0 gets wrong.
                Section table = symbols().orElseThrow();
                int stride = full ? ENTRY_BYTES : SHORT_ENTRY_BYTES;
                for (int at = list.offset(); at < list.offset() + list.size(); at += stride) {
                    String symbol = symbolName(table, table.offset() + file.getInt(at + 12) * ENTRY_BYTES);
                    places.add(new Relocation(file.getLong(at), symbol, full ? file.getLong(at + 16) : 0));
                }
            }
        }
        return places;
    }

    private Optional<Section> symbols() {
        return ofType(DYNAMIC_SYMBOLS).or(() -> ofType(SYMBOL_TABLE));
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
