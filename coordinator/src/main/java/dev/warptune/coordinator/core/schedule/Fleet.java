package dev.warptune.coordinator.core.schedule;

import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Heartbeat;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state of the workers, as known from their heartbeats. */
public final class Fleet {
    private static final Duration LOST_AFTER = Duration.ofSeconds(10);
    private static final Duration GONE_AFTER = Duration.ofMinutes(1);
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(10);

    private final Map<String, Member> members = new LinkedHashMap<>();
    private @Nullable Map<DeviceKind, Capacity> capacities;

    /** @param since when the worker entered its current state */
    private record Member(Heartbeat last, Duration heardAt, Duration since) {}

    /**
     * The workers of one kind that can take jobs.
     *
     * @param connected whether any is in touch with the broker
     * @param idle whether any finds the queue empty
     */
    public record Capacity(int workers, int lanes, boolean connected, boolean idle) {
        static final Capacity NONE = new Capacity(0, 0, false, false);

        Capacity plus(Capacity other) {
            return new Capacity(
                    workers + other.workers, lanes + other.lanes, connected || other.connected, idle || other.idle);
        }

        /** Enough jobs that no worker waits for one, and few enough that a new campaign is soon served. */
        int window() {
            return workers == 0 ? 0 : lanes + lanes / 2 + 2;
        }
    }

    public void heard(Heartbeat heartbeat, Duration now) {
        Member before = members.get(heartbeat.id());
        Duration since = before == null || before.last().state() != heartbeat.state() ? now : before.since();
        members.put(heartbeat.id(), new Member(heartbeat, now, since));
        if (since.equals(now)) {
            capacities = null;
        }
    }

    public void sweep(Duration now) {
        members.values().removeIf(member -> now.minus(member.heardAt()).compareTo(FORGOTTEN_AFTER) > 0);
        capacities = null;
    }

    public Map<DeviceKind, Capacity> capacities(Duration now) {
        if (capacities == null) {
            capacities = new LinkedHashMap<>();
            for (Heartbeat worker : workers(now)) {
                boolean idle = worker.state() == Heartbeat.State.IDLE;
                boolean connected = idle || worker.state() == Heartbeat.State.BUSY;
                if (connected || worker.state() == Heartbeat.State.CONNECTING) {
                    capacities.merge(worker.kind(), new Capacity(1, worker.lanes(), connected, idle), Capacity::plus);
                }
            }
        }
        return capacities;
    }

    /** What a kind's targets wait for, if no worker of it can take jobs. */
    public Optional<String> awaited(DeviceKind kind, Duration now) {
        if (capacities(now).getOrDefault(kind, Capacity.NONE).connected()) {
            return Optional.empty();
        }
        String what = "a worker with %s (%s, driver %s, %s)"
                .formatted(kind.device(), kind.arch(), kind.driver(), kind.compiler());
        for (Member member : members.values()) {
            Heartbeat worker = member.last();
            if (!worker.kind().equals(kind) || vanished(member, now)) {
                continue;
            }
            if (worker.state() == Heartbeat.State.CONNECTING) {
                return Optional.of(worker.host()
                                + " to reach Kafka; is the broker's port open to it, and its advertised address right?")
                        .filter(stuck -> now.minus(member.since()).compareTo(LOST_AFTER) > 0);
            } else if (worker.state() == Heartbeat.State.SET_ASIDE) {
                what = worker.host() + "/" + worker.label() + ", which is set aside: " + worker.fault();
            }
        }
        return Optional.of(what);
    }

    /** Whether no worker of the kind has been heard for a good while. */
    public boolean longGone(DeviceKind kind, Duration now) {
        return now.compareTo(GONE_AFTER) > 0
                && members.values().stream()
                        .noneMatch(member -> member.last().kind().equals(kind)
                                && now.minus(member.heardAt()).compareTo(GONE_AFTER) <= 0);
    }

    /** Whether the worker fell silent without saying that it was leaving. */
    boolean vanished(String id, Duration now) {
        Member member = members.get(id);
        return member == null || vanished(member, now);
    }

    public List<Heartbeat> workers(Duration now) {
        return members.values().stream()
                .map(member -> vanished(member, now) ? member.last().lost() : member.last())
                .toList();
    }

    private static boolean vanished(Member member, Duration now) {
        return member.last().state() != Heartbeat.State.LEFT
                && now.minus(member.heardAt()).compareTo(LOST_AFTER) > 0;
    }
}
