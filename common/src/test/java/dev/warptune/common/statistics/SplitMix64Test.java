package dev.warptune.common.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SplitMix64Test {
    @Test
    void itGivesTheSequenceOfJavasOwnSplitMix64() {
        SplittableRandom java = new SplittableRandom(0);
        for (long step = 1; step <= 100; step++) {
            assertThat(SplitMix64.mix(step * SplitMix64.GAMMA)).isEqualTo(java.nextLong());
        }
    }
}
