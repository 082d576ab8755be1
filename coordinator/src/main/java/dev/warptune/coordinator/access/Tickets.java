package dev.warptune.coordinator.access;

import dev.warptune.common.content.Hash;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a link to the dashboard carries instead of a token. A ticket works once, so the copy that stays in a terminal or
 * a browser's history is worth nothing.
 */
public final class Tickets {
    private static final Duration LIFE = Duration.ofDays(1);
    private static final int MOST_OPEN = 100;

    private final InstantSource clock;
    /** Expiry times, oldest first. Keyed by hash, so that the timing of a look-up reveals nothing about a ticket. */
    private final Map<Hash, Instant> open = new LinkedHashMap<>();

    public Tickets(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized String issue() {
        if (open.size() == MOST_OPEN) {
            open.remove(open.keySet().iterator().next());
        }
        String ticket = Tokens.newSecret();
        open.put(Hash.ofValues(ticket), clock.instant().plus(LIFE));
        return ticket;
    }

    public synchronized boolean redeem(String ticket) {
        Instant expiry = open.remove(Hash.ofValues(ticket));
        return expiry != null && clock.instant().isBefore(expiry);
    }
}
