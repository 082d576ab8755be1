package dev.warptune.coordinator.core.tune;

import dev.warptune.coordinator.core.Plan;
import dev.warptune.coordinator.core.WarmStart;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.search.ConvergenceRule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Which variants of a target have a result, which are being measured, and how many more the budget allows. */
public final class ScreeningState {
    /** Pending variants for each worker, enough to keep its compilers busy. */
    private static final int AHEAD_FOR_EACH = 16;

    /** A small budget is spread over at least this many rounds of results. */
    private static final int ROUNDS = 6;

    private static final int MOST_ASKED = 1 << 14;

    /** Proposals are kept ready for jobs that have grown by this factor. */
    private static final long GROWTH = 4;

    private final Deque<Long> retraced = new ArrayDeque<>();
    private final Proposer proposer;
    private final long baseline;
    private final long most;
    private final Optional<ConvergenceRule> rule;
    private final IndexSet answered = new IndexSet();
    private final Map<Long, Candidate> pending = new HashMap<>();
    private boolean baselineProposed;

    /** @param searches runs the strategy */
    public ScreeningState(Plan plan, int instance, Executor searches) {
        proposer = new Proposer(() -> plan.strategy(instance), searches);
        baseline = plan.campaign().instances().get(instance).baseline();
        most = plan.mostVariants();
        rule = plan.stopsByItself(instance) ? Optional.of(new ConvergenceRule()) : Optional.empty();
    }

    /** Whether the strategy has been made, which {@link #learns} and {@link #propose} need. */
    public boolean prepare() {
        return proposer.prepare();
    }

    public boolean learns() {
        return proposer.learns();
    }

    /** Call it before the stored results are restored. */
    void resume(TargetRecord opened) {
        long done = opened.progress().done();
        TargetRecord.Convergence before = opened.convergence();
        rule.ifPresent(each -> each.resume(done, before == null ? done : before.lastGain()));
    }

    Optional<TargetRecord.Convergence> convergence(String strategyName) {
        return rule.map(each -> {
            boolean stopped = pending.isEmpty() && each.stops(taken());
            return new TargetRecord.Convergence(
                    each.lastGain(), stopped, stopped ? ConvergenceRule.confidence(strategyName) : null);
        });
    }

    void startFrom(WarmStart start) {
        retraced.addAll(start.retraced());
        rule.ifPresent(each -> each.resume(start.retraced().size(), start.lastGain()));
        proposer.startFrom(List.copyOf(start.others().values()));
    }

    /**
     * The variants of the next job. A strategy that learns runs only far enough ahead of its results to keep its workers
     * busy, and that lead grows with the number of results.
     *
     * @param size as the job's time allows
     * @param largest for a strategy that learns, which cannot wait for jobs to grow
     */
    List<Long> propose(int size, int largest, Demand demand) {
        if ((!learns() && rule.isEmpty()) || !retraced.isEmpty()) {
            return propose(size, (int) Math.min(MOST_ASKED, GROWTH * size * demand.jobsForAll()));
        }
        long workers = demand.workersForEach();
        long ample = Math.min(AHEAD_FOR_EACH * workers, most / ROUNDS);
        long ahead = rule.isPresent()
                ? ConvergenceRule.MOST_PENDING
                : Math.max(Math.max(2 * workers, ample), answered.size() / 4);
        // The lead is spread evenly over the lanes. Were each result replaced at once, jobs of one variant would fill
        // the lanes, and most compilers would have nothing to do.
        long lanes = workers * demand.lanesForASize();
        int even = (int) Math.min((ahead + lanes - 1) / lanes, Math.max(size, largest));
        long free = ahead - pending.size();
        return free < even ? List.of() : propose(even, (int) Math.min(free / even, demand.jobsForEach()) * even);
    }

    public boolean canPropose() {
        return baselineDue() || (room() > 0 && !proposer.exhausted());
    }

    /**
     * Proposes the baseline first. The caller must mark each index as pending or answered before it calls again.
     *
     * @param toAsk how many the strategy is asked for, for this job and the next ones
     */
    public List<Long> propose(int size, int toAsk) {
        Set<Long> proposed = new LinkedHashSet<>();
        if (baselineDue()) {
            proposed.add(baseline);
            baselineProposed = true;
        }
        int wanted = (int) Math.min(size, room());
        boolean retracing = !retraced.isEmpty();
        while (proposed.size() < wanted && !retraced.isEmpty()) {
            Optional.of(retraced.remove()).filter(index -> !known(index)).ifPresent(proposed::add);
        }
        while (proposed.size() < wanted && !(retracing && !proposed.isEmpty())) {
            List<Long> taken = proposer.take(wanted - proposed.size(), (int) Math.min(toAsk, room()) - proposed.size());
            if (taken.isEmpty()) {
                break;
            }
            taken.stream().filter(index -> !known(index)).forEach(proposed::add);
        }
        return List.copyOf(proposed);
    }

    void sent(Candidate candidate) {
        pending.put(candidate.index(), candidate);
    }

    @Nullable
    Candidate pending(long index) {
        return pending.get(index);
    }

    /** Whether an unrequested result, such as one from before a restart, is new and fits the budget. */
    boolean hasRoomFor(long index) {
        return !known(index) && (index == baseline || room() > (baselineDue() ? 1 : 0));
    }

    public void answered(long index, OptionalDouble cost) {
        pending.remove(index);
        answered.add(index);
        proposer.tell(index, cost);
        rule.ifPresent(each -> each.tell(cost));
    }

    int pendingCount() {
        return pending.size();
    }

    long taken() {
        return answered.size() + pending.size();
    }

    public boolean baselineAnswered() {
        return answered.contains(baseline);
    }

    boolean complete() {
        return pending.isEmpty() && !canPropose();
    }

    private boolean baselineDue() {
        return !baselineProposed && !known(baseline);
    }

    private boolean known(long index) {
        return answered.contains(index) || pending.containsKey(index);
    }

    private long room() {
        return rule.filter(each -> each.stops(taken())).isPresent() ? 0 : most - taken();
    }
}
