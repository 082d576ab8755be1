package dev.warptune.worker.devices;

import dev.warptune.common.problem.Problem;
import dev.warptune.worker.pipeline.HardwareBackend;
import dev.warptune.worker.source.BlobFolder;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds out what this machine can run, by the means that a worker uses. */
public final class Diagnosis {
    private Diagnosis() {}

    /** @param scratch an empty private folder, which the caller deletes */
    public static List<Finding> run(Path scratch) {
        BlobFolder blobs = new BlobFolder(content -> InputStream.nullInputStream(), scratch);
        List<Finding> findings = new ArrayList<>();
        try {
            for (HardwareBackend backend : Backends.hardware()) {
                findings.addAll(backend.diagnose(blobs, scratch));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.environment("interrupted while looking at this machine", e);
        }
        return findings;
    }
}
