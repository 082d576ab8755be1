package dev.warptune.coordinator.transport;

import dev.warptune.common.json.Json;
import dev.warptune.common.message.Job;
import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Messages that cannot be read. All are counted, and the latest are kept as files for someone to look at. */
public final class SetAside {
    private static final Logger LOG = LoggerFactory.getLogger(SetAside.class);
    private static final int KEPT = 100;

    private final Path folder;
    private final AtomicLong count = new AtomicLong();

    public SetAside(Path folder) {
        this.folder = folder;
    }

    public long count() {
        return count.get();
    }

    /** Returns the job's id if the message is a job that a worker sent back. */
    Optional<Job.Id> add(ConsumerRecord<byte[], byte[]> record, IOException why) {
        Optional<Job.Id> returned = job(record.value());
        count.incrementAndGet();
        Path file = folder.resolve("message-" + record.offset() % KEPT);
        LOG.warn(
                "set aside a message as {}: {}",
                file,
                returned.map(job -> "a worker could not read a job of campaign " + job.campaign()
                                + ", which needs a later release on every worker of its kind")
                        .orElse(Problem.rootCause(why).lines().findFirst().orElse("")));
        try {
            Files.createDirectories(folder);
            Files.write(file, Objects.requireNonNullElse(record.value(), new byte[0]));
        } catch (IOException e) {
            LOG.warn("cannot write {}: {}", file, e.toString());
        }
        return returned;
    }

    /** A worker sends back a job that it cannot read. */
    private static Optional<Job.Id> job(byte @Nullable [] value) {
        try {
            return Optional.ofNullable(value)
                    .map(json -> Json.read(json, Job.class))
                    .map(Job::id);
        } catch (UncheckedIOException noJob) {
            return Optional.empty();
        }
    }
}
