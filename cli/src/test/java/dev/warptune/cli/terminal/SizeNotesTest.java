package dev.warptune.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.config.Config;
import dev.warptune.coordinator.query.Selection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SizeNotesTest {
    private static final List<Config> SIZES = Stream.of("m=1,n=8", "m=1,n=16", "m=2,n=8", "m=2,n=16")
            .map(typed -> new Selection(null, null, List.of(typed)).size())
            .toList();

    private final SizeNotes notes = new SizeNotes(SIZES);

    @Test
    void aNoteIsGivenOnceWithItsSizesEvenIfItsFiguresDiffer() {
        SIZES.forEach(size -> notes.add(size, "no output"));
        notes.add(SIZES.get(0), "at 3.10 us it is too short");
        notes.add(SIZES.get(1), "at 4.25 us it is too short");
        notes.add(SIZES.get(0), "the best (T=half,B=64) spills");
        notes.add(SIZES.get(3), "the best (T=float,B=128) spills");

        assertThat(notes.lines())
                .containsExactly(
                        "no output [at all 4 sizes]",
                        "at 3.10 us it is too short [at the 2 sizes with m=1; the figures are for m=1,n=8]",
                        "the best (T=half,B=64) spills [at m=1,n=8; m=2,n=16; the figures are for m=1,n=8]");
    }

    @Test
    void notesOnDifferentThingsStayApart() {
        notes.add(SIZES.get(0), "T1 is idle");
        notes.add(SIZES.get(1), "T2 is idle");
        notes.add(SIZES.get(2), "all with B=1 are wrong");
        notes.add(SIZES.get(2), "all with B=2 are wrong");

        assertThat(notes.lines()).hasSize(4);
    }
}
