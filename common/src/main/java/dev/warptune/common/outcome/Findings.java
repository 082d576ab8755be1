package dev.warptune.common.outcome;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.Internal;
import dev.warptune.common.config.Config;
import dev.warptune.common.outcome.Outcome.Failed;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link FinalistCheck}s found of one variant.
 *
 * @param unmade the reason for each check that could not be made
 * @param rejection null unless the variant is wrong, which ends its checks
 * @param wrongAt null unless it fails at a size where it need not be right
 * @param needsContents the outputs whose initial contents it needs, and the reference does not
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Internal
public record Findings(
        List<FinalistCheck> passed,
        Map<FinalistCheck, String> unmade,
        @Nullable Failed rejection,
        @Nullable WrongAt wrongAt,
        List<String> needsContents) {

    public Findings {
        passed = passed.stream().sorted().toList();
        unmade = Collections.unmodifiableMap(new TreeMap<>(unmade));
        needsContents = List.copyOf(needsContents);
    }

    /** @param fatal whether it crashed or hung there, which costs the device its process */
    public record WrongAt(Config size, String message, boolean fatal) {
        public WrongAt(Config size, String message) {
            this(size, message, false);
        }

        public WrongAt {
            Objects.requireNonNull(size, "size");
            Objects.requireNonNull(message, "message");
        }
    }

    /** For a variant that passed these checks, where all the others were impossible for the same reason. */
    public static Findings only(List<FinalistCheck> passed, String why) {
        Map<FinalistCheck, String> unmade = new EnumMap<>(FinalistCheck.class);
        Stream.of(FinalistCheck.values())
                .filter(check -> !passed.contains(check))
                .forEach(check -> unmade.put(check, why));
        return new Findings(passed, unmade, null, null, List.of());
    }

    /** For a variant that turns out to be wrong at a size that its own checks did not try. */
    public Findings with(WrongAt elsewhere) {
        Map<FinalistCheck, String> open = new TreeMap<>(unmade);
        open.remove(FinalistCheck.OTHER_SIZES);
        return new Findings(
                passed.stream()
                        .filter(check -> check != FinalistCheck.OTHER_SIZES)
                        .toList(),
                open,
                rejection,
                elsewhere,
                needsContents);
    }

    /** Why compute-sanitizer skipped a check. Empty if it made them all, or if the variant was rejected. */
    public Optional<String> whyUnsanitized() {
        return FinalistCheck.sanitized().stream()
                .filter(check -> rejection == null && !passed.contains(check))
                .map(check -> unmade.getOrDefault(check, "it was not run"))
                .findFirst();
    }
}
