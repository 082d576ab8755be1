package dev.warptune.coordinator.core;

import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Heartbeat;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Report;
import dev.warptune.common.message.Signed;
import dev.warptune.coordinator.core.schedule.Dispatcher;
import dev.warptune.coordinator.core.schedule.Fleet;
import dev.warptune.coordinator.core.schedule.OpenJob;
import dev.warptune.coordinator.core.tune.Target;
import dev.warptune.coordinator.history.CampaignRecord;
import dev.warptune.coordinator.history.TargetRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** All running campaigns and the fleet that serves them. Not safe for use by several threads at once. */
public final class Core {
    /** A longer gap between ticks means that the coordinator was paused, which must not count against a worker. */
    private static final Duration LONGEST_TICK = Duration.ofSeconds(1);

    private static final Duration SWEEP_INTERVAL = Duration.ofMillis(100);

    private final List<Effect> effects = new ArrayList<>();
    private final Map<String, Run> runs = new LinkedHashMap<>();
    private final Fleet fleet = new Fleet();
    private final Dispatcher dispatcher;
    private Duration uptime = Duration.ZERO;
    private Duration sweptAt = Duration.ZERO;

    /** @param firstJobNumber above every number that an earlier start of this coordinator used */
    public Core(long firstJobNumber) {
        dispatcher = new Dispatcher(firstJobNumber, effects::add);
    }

    public List<Effect> handle(Event event) {
        if (event instanceof Event.Tick tick) {
            tick(tick.sinceLast());
        } else if (event instanceof Event.Reported reported) {
            reported(reported.signed());
        } else if (event instanceof Event.Returned returned) {
            returned(returned.job());
        } else if (event instanceof Event.Heard heard) {
            heard(heard.heartbeat());
        } else if (event instanceof Event.Recalled recalled) {
            dispatcher.recalled(recalled.job(), recalled.found());
        } else if (event instanceof Event.Restored restored) {
            target(restored.target().campaign(), restored.target().place())
                    .ifPresent(target -> target.restored(restored.result()));
        } else if (event instanceof Event.Advised advised) {
            target(advised.target().campaign(), advised.target().place())
                    .ifPresent(target -> target.advised(advised.start()));
        } else if (event instanceof Event.Opened opened) {
            runs.put(opened.record().id(), new Run(opened.plan(), opened.record(), effects::add));
        } else if (event instanceof Event.QueueOpened queue) {
            dispatcher.queueOpened(queue.kind());
        } else if (event instanceof Event.Cancelled cancelled) {
            Optional.ofNullable(runs.remove(cancelled.campaign())).ifPresent(Run::cancel);
            dispatcher.withdraw(cancelled.campaign());
        }
        List<Effect> caused = List.copyOf(effects);
        effects.clear();
        return caused;
    }

    /** Whether the job is still awaited. A job from before a restart is unknown, but its results are still valid. */
    public boolean wanted(Job.Id job) {
        return dispatcher.find(job) != null
                || (dispatcher.fromBeforeRestart(job)
                        && target(job.campaign(), job.target())
                                .filter(target -> target.stage() == TargetRecord.Stage.SCREENING)
                                .isPresent());
    }

    public List<CampaignRecord> running() {
        return runs.values().stream().map(Run::record).toList();
    }

    public Optional<CampaignRecord> running(String id) {
        return Optional.ofNullable(runs.get(id)).map(Run::record);
    }

    public int runningCampaigns() {
        return runs.size();
    }

    public List<Heartbeat> workers() {
        return fleet.workers(uptime);
    }

    public int openJobs() {
        return dispatcher.openJobs();
    }

    private void tick(Duration sinceLast) {
        uptime = uptime.plus(sinceLast.compareTo(LONGEST_TICK) > 0 ? LONGEST_TICK : sinceLast);
        Duration sinceSweep = uptime.minus(sweptAt);
        if (sinceSweep.compareTo(SWEEP_INTERVAL) >= 0) {
            sweptAt = uptime;
            fleet.sweep(uptime);
            dispatcher.sweep(fleet, uptime, sinceSweep);
        }
        Map<DeviceKind, Fleet.Capacity> capacities = fleet.capacities(uptime);
        runs.values().forEach(run -> run.update(fleet, uptime));
        runs.values().removeIf(Run::over);
        capacities.forEach((kind, capacity) -> dispatcher.supply(
                kind,
                capacity,
                runs.values().stream()
                        .flatMap(run -> run.targets().stream())
                        .filter(target -> target.kind().equals(kind))
                        .toList()));
    }

    private void returned(Job.Id id) {
        OpenJob job = dispatcher.find(id);
        if (job != null && job.batch().purpose() == Job.Purpose.CHECK) {
            dispatcher.returned(job);
        } else {
            target(id.campaign(), id.target())
                    .ifPresent(target -> target.warn("a worker sent back a job that its release cannot read;"
                            + " such jobs wait for a worker of this kind with a later release"));
        }
    }

    private void heard(Heartbeat heartbeat) {
        fleet.heard(heartbeat, uptime);
        heartbeat.holding().stream()
                .map(dispatcher::find)
                .filter(Objects::nonNull)
                .forEach(job -> dispatcher.heldBy(job, heartbeat.id(), uptime));
    }

    private void reported(Signed signed) {
        Report report = signed.report();
        OpenJob job = dispatcher.find(report.job());
        target(report.job().campaign(), report.job().target()).ifPresent(target -> inform(target, signed, job != null));
        if (job == null) {
            return;
        }
        dispatcher.heldBy(job, signed.worker(), uptime);
        if (report instanceof Report.Started) {
            job.started();
        } else if (report instanceof Report.Screened) {
            dispatcher.closeIfAnswered(job);
        } else {
            dispatcher.redo(job, report instanceof Report.Orphaned);
        }
    }

    /** Accepts screening results from any job, but a final round or checks only from a job that is still open. */
    private static void inform(Target target, Signed signed, boolean jobOpen) {
        Report report = signed.report();
        if (report instanceof Report.Screened screened) {
            screened.warnings().forEach(target::warn);
            screened.measurements().forEach(measurement -> target.screened(measurement, signed.card()));
        } else if (report instanceof Report.FinalRound round && jobOpen) {
            round.warnings().forEach(target::warn);
            target.finalRound(round.measurements(), signed.card());
        } else if (report instanceof Report.Checked checked && jobOpen) {
            new TreeMap<>(checked.findings())
                    .forEach((index, findings) -> target.checked(index, findings, signed.card(), false));
        } else if (report instanceof Report.ReferenceFailed failed) {
            target.referenceFailed(failed.failure());
        } else if (report instanceof Report.Finished finished) {
            target.jobSize().observe(finished.variants(), finished.took());
        }
    }

    private Optional<Target> target(String campaign, int place) {
        return Optional.ofNullable(runs.get(campaign)).map(run -> run.target(place));
    }
}
