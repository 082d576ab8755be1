package dev.warptune.common.kafka;

import dev.warptune.common.json.Json;
import dev.warptune.common.message.Heartbeat;
import dev.warptune.common.message.Job;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/** A message is JSON, with the protocol's version in a header. */
public final class Wire {
    public static final String VERSION_HEADER = "warptune-protocol";

    private static final byte[] VERSION = Integer.toString(Heartbeat.PROTOCOL).getBytes(StandardCharsets.UTF_8);

    /** The version of a job with newer keys. An older worker must refuse such a job, or it would ignore those keys. */
    private static final byte[] EXTENDED = (Heartbeat.PROTOCOL + ".1").getBytes(StandardCharsets.UTF_8);

    private Wire() {}

    public static ProducerRecord<byte[], byte[]> encode(String topic, Object message) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, Json.write(message));
        record.headers().add(VERSION_HEADER, message instanceof Job job && !job.plain() ? EXTENDED : VERSION);
        return record;
    }

    /** @throws IOException when the record is malformed or of another version */
    public static <T> T decode(ConsumerRecord<byte[], byte[]> record, Class<T> type) throws IOException {
        Header version = record.headers().lastHeader(VERSION_HEADER);
        if (version == null || !(Arrays.equals(version.value(), VERSION) || Arrays.equals(version.value(), EXTENDED))) {
            throw new IOException("its " + VERSION_HEADER + " header is not " + Heartbeat.PROTOCOL);
        }
        T message = record.value() == null ? null : Json.mapper().readValue(record.value(), type);
        if (message == null) {
            throw new IOException("it is empty");
        }
        return message;
    }
}
