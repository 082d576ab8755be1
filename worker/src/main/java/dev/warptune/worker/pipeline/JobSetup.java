package dev.warptune.worker.pipeline;

import dev.warptune.common.content.Hash;
import dev.warptune.common.message.Job;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Generated;
import dev.warptune.worker.measure.Request;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What every request of one job has in common. */
public record JobSetup(Job job, Map<String, String> files, Optional<CompiledEntry> reference) {
    /** Fetches the workload's .npy files. */
    static JobSetup of(Job job, Optional<CompiledEntry> reference, BlobFolder blobs) throws DeviceFault {
        Map<String, String> files = new HashMap<>();
        for (Argument.Array array : job.workload().arrays().toList()) {
            Hash input = array.fill() instanceof Fill.File file ? file.npy() : null;
            Hash answer = array.output() == null ? null : array.output().expected();
            for (Hash file : Stream.of(input, answer).filter(Objects::nonNull).toList()) {
                files.put(file.hex(), blobs.fetch(file).toString());
            }
        }
        Generated generated = job.workload().generated();
        if (generated != null && (job.purpose() == Job.Purpose.FINAL || job.purpose() == Job.Purpose.CHECK)) {
            for (Hash file : generated.fresh().stream()
                    .flatMap(Generated.ArraySet::files)
                    .toList()) {
                files.put(file.hex(), blobs.fetch(file).toString());
            }
        }
        return new JobSetup(job, files, reference);
    }

    public Request request(List<CompiledEntry> entries, @Nullable Double bestUs) {
        Map<String, byte[]> images = new HashMap<>();
        Stream.concat(reference.stream(), entries.stream())
                .forEach(built ->
                        images.put(built.image().hash().hex(), built.image().bytes()));
        return new Request(
                job.workload(),
                files,
                images,
                reference.map(CompiledEntry::candidate).orElse(null),
                entries.stream().map(CompiledEntry::candidate).toList(),
                job.purpose() == Job.Purpose.FINAL ? job.seed() : null,
                job.race() ? bestUs : null,
                job.race(),
                job.peak());
    }
}
