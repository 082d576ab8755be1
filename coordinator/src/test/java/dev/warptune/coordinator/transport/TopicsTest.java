package dev.warptune.coordinator.transport;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.junit.jupiter.api.Test;

class TopicsTest {
    private static final Cluster CLUSTER =
            new Cluster(Map.of("bootstrap.servers", "old:9092"), Map.of(), "warptune", null, false);

    @Test
    void aClusterWithoutShareGroupsIsCalledTooOld() {
        FinalizedVersionRange off = new FinalizedVersionRange((short) 0, (short) 0);
        for (Map<String, FinalizedVersionRange> features :
                List.of(Map.of("share.version", off), Map.of("metadata.version", off))) {
            assertThatThrownBy(() -> Topics.requireShareGroups(CLUSTER, features))
                    .hasMessageContainingAll("old:9092", "too old", "4.2");
        }
    }
}
