package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warptune.common.message.Heartbeat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Faults that take minutes, or root, to bring about. */
@Tag("long")
class HardshipTest {
    @RegisterExtension
    final User user = new User();

    @Test
    void aJobOfTenMinutesIsRunOnceAndItsWorkerGoesOnToTheNext() throws Exception {
        Served served = new Served(user);
        Samples.kernel(user, 1, "");
        user.start("worker", "--replay-delay", "10m", "--device", Samples.recording(user, "A100", 1, 0));
        served.awaitWorkers(1, Heartbeat.State.IDLE);
        assertThat(user.ask("submit", "add.yaml", "--wait")
                        .at("/targets/0/finalists")
                        .asInt())
                .isEqualTo(1);
        assertThat(served.metrics()).contains("warptune_jobs_published_total 2.0");
    }

    @Test
    void aVariantThatKillsEachWorkerItReachesIsRecordedAsCrashed() throws Exception {
        new Served(user);
        Samples.kernel(user, 12, "if (P == 5) kill(getppid(), SIGKILL);");
        Running submit = user.start("submit", "add.yaml", "--wait");
        int workers = 0;
        for (; submit.alive() && workers < 10; workers++) {
            Running worker = user.start("worker", "--device", "cpu");
            User.await("the worker or the campaign to end", () -> !worker.alive() || !submit.alive());
        }
        assertThat(workers).isBetween(5, 7);
        assertThat(submit.exits(0).out()).contains("11 passed", "1 crashed, first P=5", "took down 4 workers");
    }

    @Test
    void coordinatorAndWorkersShareNoNetworkAndNoFolderAndACutOffWorkersJobsAreRedone() throws Exception {
        String hub = "warptune-hub-" + ProcessHandle.current().pid();
        assumeTrue(
                new ProcessBuilder("sh", "-c", "ip netns add " + hub).start().waitFor() == 0,
                "this user may not make network namespaces");
        try {
            shell(
                    "ip -n HUB link set lo up; ip -n HUB link add lan type bridge; ip -n HUB addr add 10.77.0.1/24 dev lan; ip -n HUB link set lan up"
                            .replace("HUB", hub));
            for (String n : List.of("2", "3")) {
                shell(
                        ("ip netns add HUB-#; ip -n HUB link add port# type veth peer name eth0 netns HUB-#; ip -n HUB link set port# master lan up;"
                                        + " ip -n HUB-# addr add 10.77.0.#/24 dev eth0; ip -n HUB-# link set eth0 up; ip -n HUB-# link set lo up")
                                .replace("HUB", hub)
                                .replace("#", n));
            }
            Served served = new Served(user, List.of("ip", "netns", "exec", hub), "--listen", "0.0.0.0");
            assertThat(served.url()).startsWith("https://10.77.0.1:");
            Samples.kernel(user, 150, "usleep(20000 + 100 * P);");
            for (String n : List.of("2", "3")) {
                // Each worker sees an empty folder where the campaign and the coordinator's data are.
                user.startAny(List.of(
                        "ip",
                        "netns",
                        "exec",
                        hub + "-" + n,
                        "sh",
                        "-ec",
                        "mount -t tmpfs tmpfs \"$TMPDIR\"; cd \"$TMPDIR\"; exec \"$0\" worker --device cpu",
                        User.LAUNCHER));
            }
            Running submit = user.startAny(
                    List.of("ip", "netns", "exec", hub, User.LAUNCHER, "submit", "add.yaml", "--wait", "--json"));
            User.await(
                    "both workers to be busy",
                    () -> user.startAny(List.of("ip", "netns", "exec", hub, User.LAUNCHER, "workers", "--json"))
                            .exits(0)
                            .json()
                            .findValuesAsText("state")
                            .equals(List.of("busy", "busy")));
            shell("ip -n " + hub + " link set port2 down");
            assertThat(submit.exits(0).json().at("/targets/0/counts/passed").asInt())
                    .isEqualTo(150);
        } finally {
            shell("for n in '' -2 -3; do ip netns delete " + hub + "$n || true; done");
        }
    }

    private void shell(String script) throws Exception {
        user.startAny(List.of("sh", "-ec", script)).exits(0);
    }
}
