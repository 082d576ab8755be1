package dev.warptune.worker.toolchain.cubin;

import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Elf;
import dev.warptune.worker.compile.Image;
import dev.warptune.worker.source.Bundling;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a CUDA compiler's answer: parameters from the PTX, spills from the assembler's log, variables from the ELF image. */
public final class Cubin {
    private static final Pattern PARAMETER =
            Pattern.compile("\\.param\\s+(?:\\.align\\s+(\\d+)\\s+)?\\.([a-z]+(\\d+))\\b[^,)\\[]*(?:\\[(\\d+)])?");
    private static final Pattern SPILLS = Pattern.compile("(\\d+) bytes spill stores, (\\d+) bytes spill loads");
    private static final Pattern REGISTERS = Pattern.compile("Used \\d+ registers");
    /** The constant bank that holds the addresses of global variables. */
    private static final String ADDRESSES = ".nv.constant4";

    private static final String CONSTANTS = ".nv.constant3";
    private static final String GLOBALS = ".nv.global";

    private final CompilerProtocol.Answer answer;
    private final Elf elf;
    private final List<Elf.Variable> variables;
    /** Whether any kernel refers to a global variable or another address that the driver fills in. */
    private final boolean usesAddresses;

    public Cubin(CompilerProtocol.Answer answer) {
        this.answer = answer;
        elf = new Elf(answer.image());
        variables = elf.variables().stream()
                .filter(variable -> variable.section().name().equals(CONSTANTS)
                        || variable.section().name().startsWith(GLOBALS))
                .toList();
        usesAddresses =
                addresses() > answer.unused().size() || variables.stream().anyMatch(this::usedGlobal);
    }

    /**
     * Whether bundling left the layout as it is for a variant compiled alone. One variant's variables would shift the
     * next one's, and the order of addresses depends on which kernel uses them first.
     */
    public boolean laidOutAsIfAlone() {
        return (!usesAddresses || addresses() <= 1)
                && reachable()
                        .noneMatch(variable -> variable.name().contains(Bundling.NAMESPACE)
                                || variable.name().startsWith("$"));
    }

    public List<Compiled.Binary> binaries() {
        Image image = new Image(answer.image());
        List<Compiled.Variable> symbols = variables.stream()
                // Symbols with a dollar sign are string literals.
                .map(variable -> new Compiled.Variable(
                        variable.name(),
                        variable.size(),
                        true,
                        usedGlobal(variable) && !variable.name().startsWith("$")))
                .toList();
        return answer.entries().stream()
                .map(declaration -> binary(image, declaration, symbols))
                .toList();
    }

    private Compiled.Binary binary(Image image, String declaration, List<Compiled.Variable> symbols) {
        String entry = declaration.substring(".entry ".length(), declaration.indexOf('('));
        List<Compiled.Parameter> parameters =
                PARAMETER.matcher(declaration).results().map(Cubin::parameter).toList();
        int report = Math.max(0, answer.log().indexOf("Function properties for " + entry + "\n"));
        Matcher spills = SPILLS.matcher(answer.log());
        Matcher registers = REGISTERS.matcher(answer.log());

        StringJoiner facts = new StringJoiner(" ");
        facts.add(declaration.replace(entry, "")).add(registers.find(report) ? registers.group() : "");
        reachable().forEach(variable -> facts.add(variable.name() + "@" + variable.offset()));
        return new Compiled.Binary(
                image,
                entry,
                elf.digest(sectionsOf(entry), facts.toString()),
                parameters,
                symbols,
                spills.find(report)
                        ? new Compiled.Spills(Integer.parseInt(spills.group(1)), Integer.parseInt(spills.group(2)))
                        : Compiled.Spills.NONE,
                answer.promoting().contains(entry));
    }

    private static Compiled.Parameter parameter(MatchResult found) {
        int width = Integer.parseInt(found.group(3)) / Byte.SIZE;
        return new Compiled.Parameter(
                found.group(2),
                found.group(4) == null ? width : width * Integer.parseInt(found.group(4)),
                found.group(1) == null ? width : Integer.parseInt(found.group(1)));
    }

    private long addresses() {
        return elf.sections().stream()
                        .filter(section -> section.name().equals(ADDRESSES))
                        .mapToLong(Elf.Section::size)
                        .sum()
                / Long.BYTES;
    }

    private boolean usedGlobal(Elf.Variable variable) {
        return variable.section().writable() && !answer.unused().contains(variable.name());
    }

    private Stream<Elf.Variable> reachable() {
        return variables.stream()
                .filter(variable -> usesAddresses || !variable.section().writable());
    }

    /** The kernel's own sections and those of the whole module. Only kernels have a bank 0, for their parameters. */
    private Stream<Elf.Section> sectionsOf(String entry) {
        String bank = ".nv.constant0";
        List<String> others = elf.sections().stream()
                .map(Elf.Section::name)
                .filter(name -> name.startsWith(bank + ".") && !name.equals(bank + "." + entry))
                .map(name -> name.substring(bank.length()))
                .toList();
        return elf.sections().stream()
                .filter(section -> others.stream().noneMatch(section.name()::endsWith)
                        && !section.name().startsWith(".nv.shared.reserved"))
                .filter(section -> usesAddresses
                        || !(section.name().equals(ADDRESSES) || section.name().startsWith(GLOBALS)))
                .sorted(Comparator.comparing(section -> section.name().replace(entry, "")));
    }
}
