package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Kill -9, of every kind of process in turn, all through a campaign of 10,000 variants. */
@Tag("long")
class ChaosTest {
    private static final int VARIANTS = 10_000;
    private static final int KILLS = 24;
    private static final int BEST = 6001;

    @RegisterExtension
    final User user = new User();

    @Test
    void onTheEmbeddedBrokerTheResultsEqualAnUndisturbedRuns() throws Exception {
        run(new Served(user), null);
    }

    @Test
    void onAClusterOfThreeBrokersTheResultsEqualAnUndisturbedRuns() throws Exception {
        KafkaCluster kafka = new KafkaCluster(user, 3);
        run(
                new Served(
                        user, "--kafka", kafka.address(), "--kafka-config", "client.properties", "--replication", "3"),
                kafka);
    }

    private void run(Served served, @Nullable KafkaCluster kafka) throws Exception {
        Samples.kernel(user, VARIANTS, "");
        String recording = Samples.recording(user, "A100", VARIANTS, BEST);
        String[] worker = {"worker", "--replay-delay", "60ms", "--device", recording};
        List<Running> workers = new ArrayList<>(List.of(user.start(worker), user.start(worker), user.start(worker)));
        Running submit = user.start("submit", "add.yaml", "--wait", "--json");
        Random random = new Random(1);
        for (int kill = 0; kill < KILLS; kill++) {
            long due = 100 + 250L * kill;
            User.await(due + " results", () -> served.done("add") >= due);
            Thread.sleep(random.nextInt(1000));
            assertThat(submit.alive())
                    .as("the campaign is still running at kill %d", kill)
                    .isTrue();
            if (kill % 4 == 1) {
                served.killAndRestart();
            } else if (kill % 4 == 3 && kafka != null) {
                kafka.awaitStarted();
                kafka.killAndRestart(kill / 4 % 3);
            } else {
                int victim = random.nextInt(workers.size());
                workers.get(victim).close();
                workers.set(victim, user.start(worker));
            }
        }
        JsonNode disturbed = submit.exits(0).json().at("/targets/0");
        JsonNode rows = user.ask("results", "add");
        Samples.assertAsRecorded(rows, VARIANTS, BEST);

        user.environment.remove("WARPTUNE_SERVER");
        assertThat(user.ask("tune", "add.yaml", "--device", recording).at("/targets/0"))
                .isEqualTo(disturbed);
        assertThat(user.ask("results", "add")).isEqualTo(rows);
    }
}
