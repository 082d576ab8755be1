package dev.warptune.common.sass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListingTest {
    /** As nvdisasm prints them. */
    private static Listing of(String... instructions) {
        StringBuilder printed = new StringBuilder("\t.headerflags\t@\"EF_CUDA_SM90\"\n");
        for (int i = 0; i < instructions.length; i++) {
            printed.append("        /*%04x*/           %s ;\n".formatted(16 * i, instructions[i]));
        }
        return Listing.parse(printed.toString());
    }

    @Test
    void theMixGoesByOpcodeAndWidthAndLeavesOutArgumentsAndPadding() {
        Map<String, Integer> mix = new HashMap<>(of(
                        "LDC.64 R2, c[0x0][0x220]",
                        "@!P0  LDG.E.128.CONSTANT R4, desc[UR6][R4.64]",
                        "LDG.E.LTC128B R4, desc[UR6][R2.64]",
                        "LD.E.U8 R6, desc[UR4][R6.64]",
                        "LDC.S8 R24, c[0x3][R26]",
                        "FADD R0, R1, c[0x3][0x4]",
                        "REDUX UR4, R2",
                        "REDG.E.ADD.F32.FTZ.RN.STRONG.GPU desc[UR6][R4.64], R11",
                        "F2F.F64.F32 R14, R7",
                        "DEPBAR.LE SB0, 0x1",
                        "@P0 BRA 0x10",
                        "BRA 0xb0",
                        "NOP")
                .mix());

        mix.values().removeIf(count -> count == 0);
        assertThat(mix)
                .containsOnly(
                        entry("instructions", 11),
                        entry("global_loads_128_bit", 1),
                        entry("global_loads_32_bit", 1),
                        entry("generic_loads_8_bit", 1),
                        entry("constant_reads", 2),
                        entry("indexed_constant_reads", 1),
                        entry("atomics", 1),
                        entry("double_precision", 1),
                        entry("branches", 1));
    }

    @Test
    void everyDiffTurnsTheOneListingIntoTheOther() throws Exception {
        Random random = new Random(1);
        Supplier<Listing> any = () -> new Listing(random.ints(1 + random.nextInt(40), 0, 3)
                .mapToObj(kind -> "OP" + kind)
                .toList());
        for (int i = 0; i < 200; i++) {
            Listing one = any.get();
            Listing other = any.get();
            List<String> diff = Stream.concat(Stream.of("--- a", "+++ b"), one.diff(other).stream())
                    .toList();

            assertThat(com.github.difflib.UnifiedDiffUtils.parseUnifiedDiff(diff)
                            .applyTo(one.instructions()))
                    .isEqualTo(other.instructions());
        }
    }

    @Test
    void aDiffPassesOverRenumberedRegistersAndMovedBranchTargets() {
        Listing one = of("S2R R0, SR_TID.X", "@P0 BRA 0x50", "A R1", "B R1", "C R1", "LOP3 R2, R0, 0x3f", "EXIT");
        Listing other = of(
                "S2R R5, SR_TID.X",
                "@P1 BRA 0x60",
                "A R2.reuse",
                "B R2",
                "C R2",
                "LOP3 R2, R0, 0x7f",
                "MUFU.RCP R2, R2",
                "EXIT");

        assertThat(one.diff(other))
                .containsExactly(
                        "@@ -3,5 +3,6 @@",
                        " A R1",
                        " B R1",
                        " C R1",
                        "-LOP3 R2, R0, 0x3f",
                        "+LOP3 R2, R0, 0x7f",
                        "+MUFU.RCP R2, R2",
                        " EXIT");
        assertThat(one.diff(one)).isEmpty();
    }
}
