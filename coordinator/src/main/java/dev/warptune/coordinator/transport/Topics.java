package dev.warptune.coordinator.transport;

import dev.warptune.common.content.Hash;
import dev.warptune.common.kafka.Clients;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.QueueAddress;
import dev.warptune.common.problem.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;

/** Makes topics and groups, and notices when the cluster has lost them. The admin client bounds every wait. */
final class Topics {
    private static final Map<String, String> BOUNDED = Map.of(
            "max.message.bytes", Integer.toString(Clients.MOST_MESSAGE_BYTES),
            "cleanup.policy", "delete",
            // A broker's default may be zstd or snappy, which our clients have no library to read.
            "compression.type", "producer",
            "segment.bytes", Integer.toString(32 << 20),
            "segment.ms", Long.toString(Duration.ofHours(1).toMillis()),
            "retention.bytes", Integer.toString(512 << 20),
            "retention.ms", Long.toString(Duration.ofDays(1).toMillis()));

    /** Kafka frees only whole segments, and the embedded broker shares its disk with the store. */
    private static final Duration EMBEDDED_SEGMENT = Duration.ofMinutes(1);

    /** By default, a new group would skip the jobs that are already in the queue. */
    private static final List<AlterConfigOp> GROUP = List.of(
            set("share.auto.offset.reset", "earliest"),
            set("share.record.lock.duration.ms", Long.toString(Clients.JOB_LOCK.toMillis())));

    private final Admin admin;
    private final Cluster cluster;
    private final short replication;
    private final Map<String, Uuid> ids = new HashMap<>();

    Topics(Admin admin, Cluster cluster) throws ExecutionException, InterruptedException {
        this.admin = admin;
        this.cluster = cluster;
        if (cluster.embedded()) {
            // Otherwise the broker creates this topic when the first worker joins, and the worker has to wait.
            admin.createTopics(List.of(new NewTopic("__consumer_offsets", 1, (short) 1)
                    .configs(Map.of("cleanup.policy", "compact", "segment.bytes", Integer.toString(8 << 20)))));
        } else {
            requireShareGroups(
                    cluster, admin.describeFeatures().featureMetadata().get().finalizedFeatures());
        }
        replication = cluster.replication() != null
                ? cluster.replication()
                : (short) Math.min(3, admin.describeCluster().nodes().get().size());
    }

    static void requireShareGroups(Cluster cluster, Map<String, FinalizedVersionRange> features) {
        FinalizedVersionRange share = features.get("share.version");
        if (share == null || share.maxVersionLevel() < 1) {
            throw Problem.environment(cluster + " is too old: it has no share groups. They need Kafka 4.2 or later and,"
                    + " on an upgraded cluster, `kafka-features.sh upgrade --feature share.version=1`."
                    + " Without --kafka, serve runs a broker of its own.");
        }
    }

    /** Makes the reports topic and these kinds' queues, where they are missing. */
    void ensure(Collection<DeviceKind> kinds) throws ExecutionException, InterruptedException {
        List<String> queues = kinds.stream().map(cluster::jobsTopic).toList();
        List<String> names = Stream.concat(Stream.of(cluster.reportsTopic()), queues.stream())
                .filter(name -> !ids.containsKey(name))
                .toList();
        KafkaFuture<Void> groups = admin.incrementalAlterConfigs(queues.stream()
                        .collect(Collectors.toMap(
                                name -> new ConfigResource(ConfigResource.Type.GROUP, name), name -> GROUP)))
                .all();
        CreateTopicsResult made = admin.createTopics(names.stream()
                .map(name -> new NewTopic(name, 1, replication).configs(settings()))
                .toList());
        for (String name : names) {
            try {
                ids.put(name, made.topicId(name).get());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
                ids.putAll(describe(List.of(name)));
            }
        }
        groups.get();
    }

    /** The client id changes when the topics are recreated, which makes workers reconnect. */
    QueueAddress address(DeviceKind kind) {
        Map<String, String> client = new HashMap<>(cluster.forWorkers());
        String life = Hash.ofValues(ids.get(cluster.reportsTopic()) + " " + ids.get(cluster.jobsTopic(kind)))
                .brief();
        client.put("client.id", "warptune-worker-" + life);
        return new QueueAddress(client, cluster.jobsTopic(kind), cluster.reportsTopic());
    }

    /** Kafka does not delete finished jobs itself. Returns at once; on failure, retention deletes them later. */
    void deleteFinishedJobs(DeviceKind kind) {
        String queue = cluster.jobsTopic(kind);
        admin.listShareGroupOffsets(Map.of(queue, new ListShareGroupOffsetsSpec()))
                .partitionsToOffsetInfo(queue)
                .toCompletionStage()
                .thenAccept(offsets -> offsets.forEach((partition, done) -> {
                    // A group that has not begun has the start offset -1, which would delete every job.
                    if (done != null && done.startOffset() > 0) {
                        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(done.startOffset())));
                    }
                }));
    }

    void requireUnchanged() throws ExecutionException, InterruptedException {
        if (!describe(ids.keySet()).equals(ids)) {
            throw new KafkaException("its topics were replaced");
        }
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(BOUNDED);
        if (cluster.embedded()) {
            settings.put("segment.ms", Long.toString(EMBEDDED_SEGMENT.toMillis()));
        }
        return settings;
    }

    private Map<String, Uuid> describe(Collection<String> names) throws ExecutionException, InterruptedException {
        Map<String, Uuid> found = new HashMap<>();
        admin.describeTopics(names).allTopicNames().get().forEach((name, topic) -> found.put(name, topic.topicId()));
        return found;
    }

    private static AlterConfigOp set(String key, String value) {
        return new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
    }
}
