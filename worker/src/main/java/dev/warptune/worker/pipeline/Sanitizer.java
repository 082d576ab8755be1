package dev.warptune.worker.pipeline;

import dev.warptune.worker.runner.DeviceFault;
import java.util.List;
import java.util.Map;

/** A tool that watches finalists run on one device, for stray accesses, races and misused barriers. */
public interface Sanitizer extends AutoCloseable {
    /** Starts the tool's processes, and does not wait for them. */
    Lease lease() throws DeviceFault, InterruptedException;

    /** Begins {@link #close} without waiting. */
    void hangUp();

    @Override
    void close();

    /** While it is held, the tool's processes stay. */
    interface Lease extends AutoCloseable {
        /** Starts the job's checks and does not wait for them. */
        Checks start(CompiledJob.Compilers compilers, CompiledJob job) throws DeviceFault;

        @Override
        void close();
    }

    /** The running checks of one job. */
    interface Checks {
        /** Waits for the tool, and notes what it found. */
        void finish(Map<Long, FindingsDraft> drafts) throws DeviceFault, InterruptedException;

        /** The tool's objections to the entries' memory accesses, by index. The entries may be of any workload. */
        Map<Long, Objection> memcheck(JobSetup plan, List<CompiledEntry> entries) throws InterruptedException;
    }

    /** @param made whether the tool could judge the variant; if not, the message says why */
    record Objection(boolean made, String message) {}
}
