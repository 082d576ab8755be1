package dev.warptune.coordinator.advice;

import dev.warptune.common.campaign.Instance;
import dev.warptune.common.config.Value;
import dev.warptune.common.outcome.Resources;
import dev.warptune.common.space.Parameter;
import dev.warptune.common.workload.Launch;
import dev.warptune.coordinator.history.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A best value at one end of its range, with the results still improving towards that end and room to go on. */
final class EdgeOfRange {
    /** The factor by which the last step must have improved the cost. It exceeds the noise of screening. */
    private static final double GAIN = 1.02;

    private static final int WARP = 32;
    private static final int MOST_THREADS = 1024;
    private static final int MOST_REGISTERS = 255;
    private static final int REGISTER_FILE = 65_536;
    private static final long STATIC_SHARED_BYTES = 48 << 10;

    /** Names that suggest a vector width. Such a range cannot go on, since no load is wider than 16 bytes. */
    private static final Pattern VECTOR = Pattern.compile("(?i).*vec.*|width|vw.?");

    /** Values such as 0, 1, 2, 3 most likely label alternatives, so the range cannot be extended. */
    private static final int MOST_ALTERNATIVES = 4;

    private final Instance instance;
    private final Verdict verdict;
    private final Marginal marginal;
    private final int place;
    private final Parameter parameter;

    private EdgeOfRange(Census census, Verdict verdict, int place) {
        instance = census.instance();
        this.verdict = verdict;
        marginal = census.marginal(place);
        this.place = place;
        parameter = instance.space().parameters().get(place);
    }

    static Stream<String> warnings(Evidence evidence) {
        Evidence.Measured measured = evidence.measured();
        Verdict verdict = measured == null ? null : measured.verdict();
        if (measured == null || verdict == null) {
            return Stream.empty();
        }
        return IntStream.range(0, evidence.instance().space().parameters().size())
                .mapToObj(place -> new EdgeOfRange(measured.census(), verdict, place))
                .flatMap(edge -> edge.warning().stream());
    }

    private Optional<String> warning() {
        List<Value> values = parameter.values();
        Value best = verdict.best().config().values().get(parameter.name());
        if (values.size() < 3
                || !(best instanceof Value.Int edge)
                || !values.stream().allMatch(Value.Int.class::isInstance)
                || verdict.ties().stream()
                        .anyMatch(tie -> !best.equals(tie.config().values().get(parameter.name())))) {
            return Optional.empty();
        }
        long[] sorted = values.stream()
                .mapToLong(value -> ((Value.Int) value).value())
                .sorted()
                .toArray();
        int last = sorted.length - 1;
        boolean top = edge.value() == sorted[last];
        boolean alternatives = sorted[0] == 0 && sorted[last] == last && sorted.length <= MOST_ALTERNATIVES;
        if (alternatives || (!top && edge.value() != sorted[0])) {
            return Optional.empty();
        }
        long inner = sorted[top ? last - 1 : 1];
        long innermost = sorted[top ? last - 2 : 2];
        long next = next(innermost, inner, edge.value());
        boolean improving = cost(edge.value()) * GAIN <= cost(inner)
                && cost(inner) <= cost(innermost) * GAIN
                && Double.isFinite(cost(innermost));
        if (!improving || !possible(edge.value(), next)) {
            return Optional.empty();
        }
        return Optional.of("the best " + parameter.name() + ", " + edge + ", is the " + (top ? "largest" : "smallest")
                + " that was tried, at the edge of its range, and the results were still improving. Add " + next
                + " to its values; what is already measured is reused");
    }

    /** Continues the series of three values: by a constant factor if they have one, or else by a step. */
    private static long next(long first, long second, long third) {
        boolean geometric = first > 0 && second > 0 && (double) first * third == (double) second * second;
        return geometric ? (long) ((double) third * third / second) : 2 * third - second;
    }

    private double cost(long value) {
        return marginal.leastCost(parameter.values().indexOf(new Value.Int(value)));
    }

    private boolean possible(long edge, long next) {
        OptionalLong index = instance.space().indexOf(verdict.best().config());
        if (next < 1 || index.isEmpty()) {
            return false;
        }
        Optional<Launch> now = instance.launchWith(index.getAsLong(), place, new Value.Int(edge));
        Optional<Launch> then = instance.launchWith(index.getAsLong(), place, new Value.Int(next));
        if (now.isEmpty() || then.isEmpty()) {
            return false;
        }
        return !instance.workload().language().dialect().launched() || fitsAGpu(edge, next, now.get(), then.get());
    }

    private boolean fitsAGpu(long edge, long next, Launch now, Launch then) {
        double threads = threads(then);
        if (next < edge) {
            return threads >= Math.min(WARP, threads(now));
        }
        Resources used = verdict.best().resources();
        boolean full = used != null
                && (threads * used.registers() > REGISTER_FILE
                        || used.registers() >= MOST_REGISTERS
                        || (double) used.sharedBytes() * next / Math.max(1, edge) > STATIC_SHARED_BYTES);
        return !full
                && threads <= MOST_THREADS
                && !(edge >= 4 && VECTOR.matcher(parameter.name()).matches());
    }

    private static double threads(Launch launch) {
        return (double) launch.block().x() * launch.block().y() * launch.block().z();
    }
}
