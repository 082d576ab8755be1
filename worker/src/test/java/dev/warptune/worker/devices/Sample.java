package dev.warptune.worker.devices;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.message.Job;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A campaign file, as the jobs that a coordinator would make of it. */
public record Sample(LocalCampaign local) {
    private static final AtomicLong CAMPAIGNS = new AtomicLong();

    public static Sample shipped(String path) {
        return new Sample(LocalCampaign.read(Path.of(System.getProperty("warptune.root"), "configs", path), List.of()));
    }

    /** @param rest the campaign after its name and the source of its kernel */
    public static Sample write(Path folder, String file, String source, String rest) throws IOException {
        Files.writeString(folder.resolve(file), source);
        Path campaign = Files.writeString(
                folder.resolve("campaign.yaml"), "name: sample\nkernel:\n  source: " + file + "\n  " + rest);
        return new Sample(LocalCampaign.read(campaign, List.of()));
    }

    public Blobs blobs() {
        return local.blobs();
    }

    public Workload workload() {
        return instance().workload();
    }

    public List<Job.Entry> entries() {
        List<Job.Entry> entries = new ArrayList<>();
        for (PrimitiveIterator.OfLong all = instance().space().all(); all.hasNext(); ) {
            long index = all.nextLong();
            try {
                entries.add(new Job.Entry(index, instance().variant(index)));
            } catch (UnlaunchableException e) {
                // A coordinator records this itself, and sends no job for it.
            }
        }
        return entries;
    }

    /** Each job is of a campaign of its own, so nothing measured for one is taken for the next. */
    public Job job(Job.Purpose purpose, String... lastValues) {
        List<Job.Entry> entries = lastValues.length == 0
                ? entries()
                : Stream.of(lastValues)
                        .map(value -> entries().stream()
                                .filter(each -> lastValue(each).equals(value))
                                .findFirst()
                                .orElseThrow())
                        .toList();
        return new Job(
                new Job.Id("c" + CAMPAIGNS.incrementAndGet(), 0, 0),
                purpose,
                workload(),
                local.campaign().limits(),
                entries,
                null,
                true,
                1);
    }

    /** The value of the entry's last parameter, by which the tests tell their variants apart. */
    public static String lastValue(Job.Entry entry) {
        return entry.variant().config().toString().replaceFirst(".*=", "");
    }

    /** For a value such as "crashed_trap". */
    public static Status statusNamedBy(String value) {
        return Stream.of(Status.values())
                .filter(status -> value.startsWith(status.toString()))
                .findFirst()
                .orElseThrow();
    }

    private Instance instance() {
        return local.campaign().instances().get(0);
    }
}
