package dev.warptune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a name answers once a campaign has been run several times. */
class AnswersOverRunsTest {
    private static final String ONE = "search: {strategy: exhaustive, budget: 1}";

    private final World world = new World(1);
    private final AtomicBoolean racing = new AtomicBoolean();

    @TempDir
    Path folder;

    @BeforeEach
    void hire() {
        double[] times = {300, 100, 108};
        world.hire(
                Campaigns.ALPHA,
                (job, index) -> index == 1 && racing.get()
                        ? Campaigns.failed(Status.WRONG_RESULT)
                        : Campaigns.passed(times[(int) index]));
    }

    private void run(String... more) {
        world.runToEnd(world.submit(Plan.of(Campaigns.of(folder, "kernel", 3, more))));
    }

    private Config best(String... sizes) {
        try (Store store = Store.open(new DataFolder(folder.resolve("data")))) {
            return world.queries(store)
                    .best("kernel", new Selection(null, null, List.of(sizes)))
                    .config();
        }
    }

    @Test
    void aQuickRunDoesNotHideTheWinnerOfAFullOneWhateverTheObjectiveOrTheComments() {
        run("metrics: {work: P + 1}", "objective: {maximize: work}");
        run("metrics:", "  work: P + 1 # reworded", "objective: {maximize: 'work'}", ONE);
        assertThat(best()).isEqualTo(Campaigns.config(2));
    }

    @Test
    void anOlderWinnerThatHasFailedSinceIsNeverTheAnswer() {
        run("search: {strategy: exhaustive, budget: 2}");
        racing.set(true);
        run();
        assertThat(best()).isEqualTo(Campaigns.config(2));
    }

    @Test
    void aNarrowedSpaceDoesNotAnswerWithWhatItExcludes() {
        run();
        run("constraints: [P != 1]");
        assertThat(best()).isEqualTo(Campaigns.config(2));
    }

    @Test
    void sizesThatWereVerifiedUnderOtherTolerancesAreNotAnswered() {
        run("sizes: {n: [1, 2]}", "verify: {atol: 5}");
        run("sizes: {n: 1}", "verify: {atol: 0}");
        assertThat(best("n=1")).isEqualTo(Campaigns.config(1));
        assertThatThrownBy(() -> best("n=2")).hasMessageContaining("older source");
    }
}
