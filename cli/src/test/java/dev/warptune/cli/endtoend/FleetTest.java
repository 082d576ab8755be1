package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.message.Heartbeat;
import dev.warptune.coordinator.query.WorkerStatus;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class FleetTest {
    @RegisterExtension
    final User user = new User();

    @Test
    void eachKindOfDeviceGetsItsOwnAnswerAndABackupHoldsThemAll() throws Exception {
        Served served = new Served(user);
        Samples.kernel(user, 200, "");
        user.start(
                "worker",
                "--device",
                Samples.recording(user, "NVIDIA A100", 200, 50),
                "--device",
                Samples.recording(user, "NVIDIA H100", 200, 150));
        served.awaitWorkers(2, Heartbeat.State.IDLE);
        assertThat(user.ask("workers").findValuesAsText("arch")).containsExactlyInAnyOrder("sm_80", "sm_90");

        assertThat(user.ask("submit", "add.yaml", "--wait", "--on", "sm_80")
                        .get("targets")
                        .findValuesAsText("device"))
                .containsExactly("NVIDIA A100");
        assertThat(user.ask("submit", "add.yaml", "--wait").get("targets").findValuesAsText("reused"))
                .containsExactlyInAnyOrder("200", "0");
        assertThat(user.ask("best", "add", "--device", "h100").at("/config/P").asInt())
                .isEqualTo(150);
        assertThat(user.start("best", "add").exits(2).err()).contains("NVIDIA A100", "NVIDIA H100", "--arch");

        Files.writeString(user.file("sum.json"), """
                {"ConfigurationSpace": {"TuningParameters": [{"Name": "P", "Type": "int", "Values": "range(1, 101)"}]},
                 "KernelSpecification": {"Language": "OpenCL", "KernelFile": "gone.cl"}}""");
        assertThat(user.start("tune", "sum.json", "--data", "own").exits(2).err())
                .contains("'gone.cl' is absent", "replay:");
        assertThat(user.ask("submit", "sum.json", "--wait", "--on", "sm_80")
                        .at("/targets/0/best/config/P")
                        .asInt())
                .isEqualTo(50);

        String waiting =
                user.ask("submit", "add.yaml", "--on", "sm_100").get("id").asText();
        assertThat(user.start("status", waiting).exits(0).out()).contains("waiting for", "sm_100");
        assertThat(user.ask("cancel", waiting).get("state").asText()).isEqualTo("cancelled");

        user.ask("backup", "store.bak");
        assertThat(user.ask("restore", "store.bak")).hasSize(4);
        assertThat(user.start("backup", "add.c").exits(2).err()).contains("not a backup");
        served.process().signal("TERM").exits(0);
        user.environment.remove("WARPTUNE_SERVER");
        user.ask("restore", "store.bak");
        Samples.assertAsRecorded(user.ask("results", "add", "--arch", "sm_80"), 200, 50);
    }

    @Test
    void aWrongTokenGets401AndTheReadOnlyOneCanOnlyAsk() throws Exception {
        Served served = new Served(user);
        String full = Objects.requireNonNull(user.environment.get("WARPTUNE_TOKEN"));
        String readOnly = Files.readString(user.file("served/read-token")).strip();
        assertThat(served.request("GET", "/health", "none", "").statusCode()).isEqualTo(200);
        for (String path : List.of("/api/v1/campaigns", "/api/v1/workers", "/metrics")) {
            assertThat(served.request("GET", path, "wrong", "").statusCode()).isEqualTo(401);
            assertThat(served.request("GET", path, readOnly, "").statusCode()).isEqualTo(200);
        }
        assertThat(served.request("GET", "/api/v1/backup", readOnly, "").statusCode())
                .isEqualTo(403);
        for (String path : List.of("/api/v1/campaigns", "/api/v1/heartbeats", "/api/v1/cancel", "/api/v1/restore")) {
            assertThat(served.request("POST", path, readOnly, "{}").statusCode())
                    .isEqualTo(403);
            for (String body : List.of("{}", "null", "[1", "")) {
                assertThat(served.request("POST", path, full, body).statusCode())
                        .as("%s with %s", path, body)
                        .isEqualTo(400);
            }
        }
        assertThat(served.process().out() + served.process().err())
                .contains("warptune worker --server")
                .doesNotContain(full);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(user.file("served/token"))))
                .isEqualTo("rw-------");
        user.environment.put("WARPTUNE_TOKEN", "wrong");
        assertThat(user.start("worker", "--device", Samples.recording(user, "A100", 1, 0))
                        .exits(3)
                        .err())
                .contains("401");
        served.process().close();
        assertThat(user.start("worker", "--device", "replay:A100.json", "--idle-exit", "1s")
                        .exits(3)
                        .err())
                .contains("cannot be reached");
    }

    @Test
    void overTlsAWorkerGetsItsFilesByNetworkAndUsersCodeNeverSeesTheToken() throws Exception {
        Served served = new Served(user, "--listen", "0.0.0.0", "--advertise", "127.0.0.1", "--broker-port", "0");
        assertThat(served.url()).startsWith("https://");
        Samples.kernel(user, 4, "if (P && getenv(\"WARPTUNE_TOKEN\")) abort();");
        String id = user.ask("submit", "add.yaml").get("id").asText();
        Files.delete(user.file("step.h"));
        // Joining over TLS counts as idle time, and takes over 6 s on a busy machine.
        assertThat(user.start("worker", "--device", "cpu", "--idle-exit", "20s")
                        .exits(0)
                        .err())
                .contains("No job for 20s");
        assertThat(user.ask("status", id).at("/targets/0/counts/passed").asInt())
                .isEqualTo(4);
        assertThat(served.workers()).extracting(WorkerStatus::state).containsExactly(Heartbeat.State.LEFT);

        user.environment.compute(
                "WARPTUNE_TOKEN", (name, token) -> String.valueOf(token).replaceFirst("\\..*", "." + "0".repeat(64)));
        assertThat(user.start("status").exits(3).err()).contains("cannot trust");
    }

    @Test
    void aCampaignOutlivesAStoppedAKilledAndAFrozenWorkerAndAKilledCoordinator() throws Exception {
        Served served = new Served(user);
        Samples.kernel(user, 2000, "");
        String[] worker = {"worker", "--replay-delay", "10ms", "--device", Samples.recording(user, "A100", 2000, 1234)};
        Running submit = user.start("submit", "add.yaml", "--wait", "--json");
        Running stopped = user.start(worker);
        User.await("the first results", () -> served.done("add") > 100);
        assertThat(stopped.signal("TERM").exits(0).err()).contains("Handed back");
        Running killed = user.start(worker);
        User.await("a second worker's results", () -> served.done("add") > 400);
        killed.close();
        Running frozen = user.start(worker);
        User.await("a third worker's results", () -> served.done("add") > 700);
        served.killAndRestart();
        User.await("results after the restart", () -> served.done("add") > 1100);
        frozen.signal("STOP");
        user.start(worker);

        assertThat(submit.exits(0).json().at("/targets/0/best/config/P").asInt())
                .isEqualTo(1234);
        frozen.signal("CONT");
        served.awaitWorkers(2, Heartbeat.State.IDLE);
        Samples.assertAsRecorded(user.ask("results", "add"), 2000, 1234);
    }
}
