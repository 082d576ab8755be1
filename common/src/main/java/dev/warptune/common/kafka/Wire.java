package dev.warptune.common.kafka;

import dev.warptune.common.json.Json;
import dev.warptune.common.message.Heartbeat;
import dev.warptune.common.message.Job;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/** A message is JSON, with the protocol's version in a header. */
public final class Wire {
    public static final String VERSION_HEADER = "warptune-protocol";

    /** By {@link Job#revision}. An older worker refuses a version that it does not know. */
    private static final List<String> VERSIONS = Stream.of("", ".1", ".2")
            .map(revision -> Heartbeat.PROTOCOL + revision)
            .toList();

    private Wire() {}

    public static ProducerRecord<byte[], byte[]> encode(String topic, Object message) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, Json.write(message));
        record.headers()
                .add(
                        VERSION_HEADER,
                        VERSIONS.get(message instanceof Job job ? job.revision() : 0)
                                .getBytes(StandardCharsets.UTF_8));
        return record;
    }

    /** @throws IOException when the record is malformed or of another version */
    public static <T> T decode(ConsumerRecord<byte[], byte[]> record, Class<T> type) throws IOException {
        Header version = record.headers().lastHeader(VERSION_HEADER);
        if (version == null
                || version.value() == null
                || !VERSIONS.contains(new String(version.value(), StandardCharsets.UTF_8))) {
            throw new IOException("its " + VERSION_HEADER + " header is not " + Heartbeat.PROTOCOL);
        }
        T message = record.value() == null ? null : Json.mapper().readValue(record.value(), type);
        if (message == null) {
            throw new IOException("it is empty");
        }
        return message;
    }
}
