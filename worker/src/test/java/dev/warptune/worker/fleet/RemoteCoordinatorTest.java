package dev.warptune.worker.fleet;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.warptune.common.http.Refusal;
import dev.warptune.common.http.Server;
import dev.warptune.common.http.Token;
import dev.warptune.common.json.Json;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Heartbeat;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemoteCoordinatorTest {
    /** The first is how the first release answers a heartbeat from a back end that it lacks. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            the request's body is not as openapi.yaml describes it: Cannot deserialize value | such as opencl:0. Upgrade the coordinator.
            the worker speaks protocol 1 and the coordinator 2: run the same release on both | run the same release on both
            """)
    void aCoordinatorThatCannotReadTheHeartbeatIsNamedAsTheOneToUpgrade(String refusal, String ending)
            throws IOException {
        HttpServer old = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        old.createContext("/", exchange -> {
            byte[] body = Json.write(new Refusal(refusal));
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(400, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        old.start();
        try {
            Server server = new Server(
                    "http://127.0.0.1:" + old.getAddress().getPort(),
                    Token.parse("a".repeat(43)).orElseThrow(),
                    Duration.ofSeconds(10));
            DeviceKind kind =
                    new DeviceKind(DeviceKind.Backend.OPENCL, "card", "gfx90a", "driver", "OpenCL C", List.of());
            Heartbeat heartbeat = new Heartbeat(
                    Heartbeat.PROTOCOL, "id", "host", "opencl:0", kind, 1, Heartbeat.State.IDLE, List.of(), null);

            assertThatThrownBy(() -> new RemoteCoordinator(server).heartbeat(heartbeat))
                    .hasMessageEndingWith(ending);
        } finally {
            old.stop(0);
        }
    }
}
