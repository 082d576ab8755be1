package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.kafka.Wire;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class ExternalClusterTest {
    @RegisterExtension
    final User user = new User();

    @Test
    void aCampaignOnASecuredClusterOutlivesBadMessagesAndTheLossOfAllItsData() throws Exception {
        KafkaCluster kafka = new KafkaCluster(user, 1);
        Running tooMany = user.start(
                "serve",
                "--port",
                "0",
                "--kafka",
                kafka.address(),
                "--kafka-config",
                "client.properties",
                "--replication",
                "2");
        assertThat(tooMany.exits(3).err())
                .containsIgnoringCase("replication factor")
                .doesNotContain("sesame");
        Served served = new Served(
                user, "--kafka", kafka.address(), "--kafka-config", "client.properties", "--topic-prefix", "team-a");
        Samples.kernel(user, 1500, "");
        user.start("worker", "--replay-delay", "10ms", "--device", Samples.recording(user, "A100", 1500, 900));
        Running submit = user.start("submit", "add.yaml", "--wait");
        User.await("the first results", () -> served.done("add") > 0);

        try (Admin admin = kafka.clients().admin();
                Producer<byte[], byte[]> producer = kafka.clients().producer()) {
            Set<String> topics = admin.listTopics().names().get();
            assertThat(topics).hasSize(2).allMatch(topic -> topic.startsWith("team-a."));
            for (String topic : topics) {
                producer.send(Wire.encode(topic, List.of("not", "a", "message")))
                        .get();
                producer.send(new ProducerRecord<>(topic, "{}".getBytes(StandardCharsets.UTF_8)))
                        .get();
            }
            User.await(
                    "four to be set aside", () -> served.metrics().contains("warptune_messages_set_aside_total 4.0"));
            TopicPartition reports = new TopicPartition("team-a.reports", 0);
            User.await(
                    "stored reports to be deleted",
                    () -> admin.listOffsets(Map.of(reports, OffsetSpec.earliest()))
                                    .partitionResult(reports)
                                    .get()
                                    .offset()
                            > 0);
        }
        assertThat(user.file("served/set-aside").toFile().list()).isNotEmpty();

        kafka.loseEverything();
        assertThat(served.done("add")).isLessThan(1500);
        submit.exits(0);
        Samples.assertAsRecorded(user.ask("results", "add"), 1500, 900);
    }
}
