package dev.warptune.worker.measure;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.warptune.common.outcome.Outcome;
import java.util.List;

/** A device process's reply to a request. Every kind but {@link Measured} ends the request. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(Reply.Measured.class),
    @JsonSubTypes.Type(Reply.Done.class),
    @JsonSubTypes.Type(Reply.Stopped.class),
    @JsonSubTypes.Type(Reply.Fault.class)
})
public sealed interface Reply {
    /** @param slot the candidate's place in the request */
    record Measured(int slot, Outcome outcome, List<String> warnings) implements Reply {}

    record Done() implements Reply {}

    /**
     * The process can do no more of the request, and is to be replaced.
     *
     * @param slot what was running, as on the {@link Slate}
     */
    record Stopped(int slot, Outcome.Failed failure) implements Reply {}

    /** No variant is to blame. */
    record Fault(String message) implements Reply {}
}
