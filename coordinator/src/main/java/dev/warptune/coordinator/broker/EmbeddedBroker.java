package dev.warptune.coordinator.broker;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.jspecify.annotations.Nullable;

/**
 * A one-node KRaft cluster in this process. It starts empty every time, with a new password: the store is the only
 * durable state, and the coordinator publishes again whatever is unanswered. So there is no log to recover and no old
 * registration to wait out after a crash.
 */
public final class EmbeddedBroker implements AutoCloseable {
    private final BrokerSettings settings;
    private final KafkaRaftServer server;

    private EmbeddedBroker(BrokerSettings settings, KafkaRaftServer server) {
        this.settings = settings;
        this.server = server;
    }

    /**
     * @param folder empty or absent
     * @param outside null to be reachable from this machine only
     * @param fleet whether workers come and go; if not, the broker starts sooner
     * @param fatal called on a failure that the broker cannot survive, such as a full disk
     */
    public static EmbeddedBroker start(
            Path folder, @Nullable PublicListener outside, boolean fleet, Consumer<Problem> fatal) {
        // By default, Kafka would halt the process with no message.
        Exit.Procedure giveUp = (status, message) -> {
            Problem problem =
                    Problem.environment("the embedded broker stopped" + (message == null ? "" : " (" + message + ")")
                            + "; is the disk under " + folder + " full? Stored results are safe.");
            fatal.accept(problem);
            throw problem;
        };
        Exit.setHaltProcedure(giveUp);
        Exit.setExitProcedure(giveUp);
        try {
            BrokerSettings settings = onFreePorts(folder, outside, fleet);
            format(folder);
            KafkaRaftServer server = new KafkaRaftServer(new KafkaConfig(settings.server(), false), Time.SYSTEM);
            server.startup();
            return new EmbeddedBroker(settings, server);
        } catch (Exception e) {
            throw Problem.environment("the embedded broker could not start: " + Problem.rootCause(e), e);
        }
    }

    /** Client properties for this process. */
    public Map<String, String> localClient() {
        return settings.localClient();
    }

    /** Client properties for workers, wherever they are. */
    public Map<String, String> workerClient() {
        return settings.workerClient();
    }

    /** A process that is about to exit need not wait for this, since nothing of the broker is kept. */
    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static BrokerSettings onFreePorts(Path folder, @Nullable PublicListener outside, boolean fleet)
            throws IOException {
        try (ServerSocket controller = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket local = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new BrokerSettings(
                    folder,
                    controller.getLocalPort(),
                    local.getLocalPort(),
                    outside,
                    fleet,
                    UUID.randomUUID().toString());
        }
    }

    private static void format(Path folder) throws Exception {
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
                .setNodeId(BrokerSettings.NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(folder.toString())
                .setMetadataLogDirectory(folder.toString())
                .setControllerListenerName(BrokerSettings.CONTROLLER)
                .run();
    }
}
