package dev.warptune.coordinator.broker;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The configuration of a one-node cluster, every listener of which asks for the password. */
record BrokerSettings(
        Path folder,
        int controllerPort,
        int localPort,
        @Nullable PublicListener outside,
        boolean fleet,
        String password) {
    static final int NODE = 1;
    static final String CONTROLLER = "CONTROLLER";

    private static final String LOOPBACK = "127.0.0.1";

    Map<String, String> server() {
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", Integer.toString(NODE));
        settings.put("log.dirs", folder.toString());
        settings.put("controller.quorum.voters", NODE + "@" + address(LOOPBACK, controllerPort));
        settings.put("auto.create.topics.enable", "false");
        listeners(settings);
        oneNode(settings);
        quickStart(settings);
        return settings;
    }

    Map<String, String> localClient() {
        return client(address(LOOPBACK, localPort), "SASL_PLAINTEXT");
    }

    Map<String, String> workerClient() {
        if (outside == null) {
            return localClient();
        }
        Map<String, String> client = client(address(outside.advertisedHost(), outside.port()), "SASL_SSL");
        client.put("ssl.truststore.type", "PEM");
        client.put("ssl.truststore.certificates", outside.certificatePem());
        // Only one certificate is trusted, so a host name check adds nothing, and would fail if the host is renamed.
        client.put("ssl.endpoint.identification.algorithm", "");
        return client;
    }

    private Map<String, String> client(String address, String protocol) {
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                address,
                "security.protocol",
                protocol,
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                login() + ";"));
    }

    private void listeners(Map<String, String> settings) {
        String local =
                CONTROLLER + "://" + address(LOOPBACK, controllerPort) + ",LOCAL://" + address(LOOPBACK, localPort);
        settings.put("listeners", local);
        settings.put("advertised.listeners", local);
        if (outside != null) {
            settings.put("listeners", local + ",PUBLIC://" + address(outside.bindHost(), outside.port()));
            settings.put(
                    "advertised.listeners", local + ",PUBLIC://" + address(outside.advertisedHost(), outside.port()));
            settings.put("listener.name.public.ssl.keystore.type", "PEM");
            settings.put("listener.name.public.ssl.keystore.certificate.chain", outside.certificatePem());
            settings.put("listener.name.public.ssl.keystore.key", outside.privateKeyPem());
        }
        settings.put(
                "listener.security.protocol.map", CONTROLLER + ":SASL_PLAINTEXT,LOCAL:SASL_PLAINTEXT,PUBLIC:SASL_SSL");
        settings.put("controller.listener.names", CONTROLLER);
        settings.put("inter.broker.listener.name", "LOCAL");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("sasl.mechanism.controller.protocol", "PLAIN");
        settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        for (String listener : new String[] {"controller", "local", "public"}) {
            settings.put(
                    "listener.name." + listener + ".plain.sasl.jaas.config",
                    login() + " user_warptune=\"" + password + "\";");
        }
    }

    private static void oneNode(Map<String, String> settings) {
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("offsets.topic.segment.bytes", "8388608");
        settings.put("share.coordinator.state.topic.replication.factor", "1");
        settings.put("share.coordinator.state.topic.min.isr", "1");
        settings.put("share.coordinator.state.topic.num.partitions", "1");
        settings.put("share.coordinator.state.topic.segment.bytes", "8388608");
        // The most that Kafka allows.
        settings.put("group.share.max.size", "1000");
        settings.put("group.share.partition.max.record.locks", "10000");
        settings.put("group.share.max.partition.max.record.locks", "10000");
        // An idle controller would write a record to its log twice a second, and keep a week of them.
        settings.put("metadata.max.idle.interval.ms", "0");
        settings.put("log.cleaner.dedupe.buffer.size", "2097152");
        settings.put("log.segment.delete.delay.ms", "1000");
        settings.put("log.retention.check.interval.ms", "10000");
    }

    /** With Kafka's defaults a worker waits five seconds for its first job. */
    private void quickStart(Map<String, String> settings) {
        settings.put("metric.reporters", "");
        // A new worker waits one or two heartbeats for its first job. A few local workers can afford frequent ones.
        String heartbeatMs = fleet ? "500" : "50";
        settings.put("num.network.threads", "2");
        settings.put("num.io.threads", "4");
        settings.put("group.share.min.heartbeat.interval.ms", heartbeatMs);
        settings.put("group.share.heartbeat.interval.ms", heartbeatMs);
        settings.put("group.share.assignment.interval.ms", "0");
        settings.put("group.coordinator.append.linger.ms", "0");
        settings.put("share.coordinator.append.linger.ms", "0");
        if (!fleet) {
            // No persister saves a second at start-up, but a group that empties then forgets which jobs are done.
            settings.put("group.share.persister.class.name", "");
        }
    }

    private String login() {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"warptune\" password=\""
                + password + "\"";
    }

    private static String address(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** Omits the password. */
    @Override
    public String toString() {
        return "the broker in " + folder;
    }
}
