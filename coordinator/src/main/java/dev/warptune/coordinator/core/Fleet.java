package dev.warptune.coordinator.core;

import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Heartbeat;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The workers, as their heartbeats tell of them. */
final class Fleet {
    private static final Duration LOST_AFTER = Duration.ofSeconds(10);
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(10);

    private final Map<String, Member> members = new LinkedHashMap<>();
    private @Nullable Map<DeviceKind, Capacity> capacities;

    private record Member(Heartbeat last, Duration heardAt) {}

    /**
     * The workers of one kind that can take jobs.
     *
     * @param connected whether any is in touch with the broker
     * @param idle whether any finds the queue empty
     */
    record Capacity(int workers, int lanes, boolean connected, boolean idle) {
        static final Capacity NONE = new Capacity(0, 0, false, false);

        Capacity plus(Capacity other) {
            return new Capacity(
                    workers + other.workers, lanes + other.lanes, connected || other.connected, idle || other.idle);
        }

        /** Enough jobs that no lane waits for one, and few enough that a new campaign is soon served. */
        int window() {
            return workers == 0 ? 0 : lanes + lanes / 2 + 2;
        }
    }

    void heard(Heartbeat heartbeat, Duration now) {
        Member before = members.put(heartbeat.id(), new Member(heartbeat, now));
        if (before == null || before.last().state() != heartbeat.state()) {
            capacities = null;
        }
    }

    void sweep(Duration now) {
        members.values().removeIf(member -> now.minus(member.heardAt()).compareTo(FORGOTTEN_AFTER) > 0);
        capacities = null;
    }

    Map<DeviceKind, Capacity> capacities(Duration now) {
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

    /** Whether the worker fell silent without taking its leave. */
    boolean vanished(String id, Duration now) {
        Member member = members.get(id);
        return member == null || vanished(member, now);
    }

    List<Heartbeat> workers(Duration now) {
        return members.values().stream()
                .map(member -> vanished(member, now) ? member.last().lost() : member.last())
                .toList();
    }

    private static boolean vanished(Member member, Duration now) {
        return member.last().state() != Heartbeat.State.LEFT
                && now.minus(member.heardAt()).compareTo(LOST_AFTER) > 0;
    }
}
