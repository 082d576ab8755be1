package dev.warptune.coordinator.exchange;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A hash of variants with their statuses and times, which does not depend on the file format. */
final class Digest {
    private static final int CHARACTERS_HELD = 1 << 16;

    private final StringBuilder text = new StringBuilder();

    void add(Config config, Status status, @Nullable Double timeUs) {
        if (text.isEmpty()) {
            text.append(config.values().keySet());
        }
        text.append(DuplicateFinder.fingerprint(config))
                .append(status)
                .append(timeUs == null ? 0 : Double.doubleToLongBits(timeUs));
        if (text.append('\n').length() > CHARACTERS_HELD) {
            text.replace(0, text.length(), hash().hex());
        }
    }

    void add(Config config, Outcome outcome) {
        add(
                config,
                outcome.status(),
                outcome instanceof Outcome.Passed passed ? passed.samplesUs().get(0) : null);
    }

    Hash hash() {
        return Hash.of(text.toString().getBytes(StandardCharsets.UTF_8));
    }
}
