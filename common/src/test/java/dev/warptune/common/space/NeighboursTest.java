package dev.warptune.common.space;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NeighboursTest {
    private static List<String> of(Space space, long index) {
        return new Neighbours(space)
                .of(index).stream().map(near -> space.config(near).toString()).toList();
    }

    @Test
    void theyDifferInOneParameterAndKeepToTheConstraints() {
        assertThat(of(Spaces.of(2, 4, "A + B <= 3"), 5))
                .containsExactlyInAnyOrder("A=0,B=1", "A=2,B=1", "A=1,B=0", "A=1,B=2");
    }

    @Test
    void parametersThatAreTiedMoveTogether() {
        assertThat(of(Spaces.of(2, 10, "A * B == 12"), 34)).containsExactlyInAnyOrder("A=2,B=6", "A=4,B=3", "A=6,B=2");
    }

    @Test
    void aLongListOfValuesIsCrossedInDoublingSteps() {
        assertThat(new Neighbours(Spaces.of(1, 100)).of(10))
                .containsExactly(9L, 11L, 8L, 12L, 6L, 14L, 2L, 18L, 26L, 42L, 74L);
    }
}
