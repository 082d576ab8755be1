package dev.warptune.common.message;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one device's runner tells the coordinator every {@link #INTERVAL}. The first one joins the fleet.
 *
 * @param protocol {@link #PROTOCOL} of the worker's release
 * @param lanes how many jobs it takes at once
 * @param fault why the device is set aside
 */
public record Heartbeat(
        int protocol,
        String id,
        String host,
        String label,
        DeviceKind kind,
        int lanes,
        State state,
        List<Job.Id> holding,
        @Nullable String fault) {
    /** The version of heartbeats, jobs and reports. Adding a key that may be absent does not change it. */
    public static final int PROTOCOL = 1;

    public static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final int MOST_LANES = 64;
    private static final String NVCC_SUFFIX = "-nvcc";

    public Heartbeat {
        Objects.requireNonNull(id, "id");
        Objects.requireNonNull(host, "host");
        Objects.requireNonNull(label, "label");
        Objects.requireNonNull(kind, "kind");
        Objects.requireNonNull(state, "state");
        holding = List.copyOf(Objects.requireNonNull(holding, "holding"));
        if (lanes < 1 || lanes > MOST_LANES) {
            throw new IllegalArgumentException("lanes is from 1 to " + MOST_LANES);
        }
    }

    /** A GPU that also serves the queue for nvcc is a member of the fleet twice, under ids that tell as much. */
    public static String id(String device, DeviceKind kind) {
        return kind.forNvcc() ? device + NVCC_SUFFIX : device;
    }

    /** With the two members of such a GPU as one, of the kind that names both compilers. */
    public static List<Heartbeat> byDevice(List<Heartbeat> members) {
        Map<String, Heartbeat> devices = new LinkedHashMap<>();
        for (Heartbeat member : members) {
            devices.merge(
                    member.id.replace(NVCC_SUFFIX, ""),
                    member,
                    (one, other) -> other.kind.forNvcc() ? one.with(other) : other.with(one));
        }
        return List.copyOf(devices.values());
    }

    private Heartbeat with(Heartbeat nvcc) {
        return new Heartbeat(
                protocol,
                id,
                host,
                label,
                nvcc.kind,
                lanes,
                state == State.IDLE && nvcc.state == State.BUSY ? State.BUSY : state,
                Stream.concat(holding.stream(), nvcc.holding.stream()).toList(),
                fault == null ? nvcc.fault : fault);
    }

    public Heartbeat lost() {
        return new Heartbeat(protocol, id, host, label, kind, lanes, State.LOST, List.of(), fault);
    }

    public enum State {
        /** Not yet, or no longer, in touch with the broker. */
        CONNECTING,
        IDLE,
        BUSY,
        SET_ASIDE,
        LEFT,
        /** The coordinator's word for a worker whose heartbeats stopped. */
        LOST;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
