package dev.warptune.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.config.Config;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.TargetStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
    @Test
    void underATimeBudgetTheSizeOfTheSpaceForetellsNoEnd() {
        TargetStatus target = new TargetStatus(
                "A100",
                "sm_80",
                Config.EMPTY,
                "",
                "",
                false,
                null,
                TargetRecord.Stage.SCREENING,
                500L,
                Map.of(),
                0,
                null,
                List.of(),
                null,
                false,
                0,
                List.of(),
                List.of(),
                null);
        CampaignStatus status =
                new CampaignStatus("id", "k", State.RUNNING, Instant.EPOCH, "time", List.of(), List.of(target, target));
        Terminal terminal = new Terminal(System.out, System.err, 0);

        assertThat(new ProgressDisplay(terminal).planned(status)).isEqualTo(1000);
        assertThat(new ProgressDisplay(terminal, true).planned(status)).isEqualTo(-1);
    }
}
