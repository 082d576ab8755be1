package dev.warptune.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CostsTest {
    private static long key(Value a, Value b) {
        return Costs.key(new Config(Map.of("A", a, "B", b)));
    }

    @Test
    void aKeyIsPartOfTheStoresFormat() {
        assertThat(key(new Value.Int(256), new Value.Word("shared"))).isEqualTo(0x4dc1b1fc838ae6ccL);
    }

    @Test
    void configsThatDifferInAValueItsTypeOrItsParameterHaveDifferentKeys() {
        List<Value> values = new ArrayList<>(List.of(new Value.Bool(true), new Value.Word("true")));
        for (int i = 0; i < 100; i++) {
            values.addAll(List.of(new Value.Int(i), new Value.Real(i), new Value.Word("" + i)));
        }
        assertThat(values.stream()
                        .flatMap(a -> values.stream().map(b -> key(a, b)))
                        .distinct()
                        .count())
                .isEqualTo(302 * 302);
    }
}
