package dev.warptune.common.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.warptune.common.outcome.Outcome;
import java.util.List;
import java.util.Objects;

/** A worker's word about a job. Any report may arrive twice, late, or never. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Report.Screened.class, name = "screened"),
    @JsonSubTypes.Type(value = Report.FinalRound.class, name = "final_round"),
    @JsonSubTypes.Type(value = Report.ReferenceFailed.class, name = "reference_failed")
})
public sealed interface Report {
    Job.Id job();

    /**
     * Some of a job's results.
     *
     * @param warnings about the whole workload or device, such as another process on the GPU
     */
    record Screened(Job.Id job, List<Measurement> measurements, List<String> warnings) implements Report {
        public Screened {
            Objects.requireNonNull(job, "job");
            measurements = List.copyOf(measurements);
            warnings = List.copyOf(warnings);
        }
    }

    /** Every entry of a final job. Those that passed have equally many samples, and sample i of each is of round i. */
    record FinalRound(Job.Id job, List<Measurement> measurements, List<String> warnings) implements Report {
        public FinalRound {
            Objects.requireNonNull(job, "job");
            measurements = List.copyOf(measurements);
            warnings = List.copyOf(warnings);
        }
    }

    /** There is no right answer to compare with, so nothing of the job was measured. */
    record ReferenceFailed(Job.Id job, Outcome.Failed failure) implements Report {
        public ReferenceFailed {
            Objects.requireNonNull(job, "job");
            Objects.requireNonNull(failure, "failure");
        }
    }
}
