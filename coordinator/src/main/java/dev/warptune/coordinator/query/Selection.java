package dev.warptune.coordinator.query;

import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.expression.Bindings;
import dev.warptune.common.expression.Datum;
import dev.warptune.common.expression.Expression;
import dev.warptune.common.expression.ExpressionException;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.recording.Architectures;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.coordinator.query.results.CurrentResults;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which devices and sizes a question is about. What is left out matches everything.
 *
 * @param device a part of its name, in any case
 * @param sizes as typed: {@code n=4096}, or several with commas between
 */
public record Selection(@Nullable String arch, @Nullable String device, List<String> sizes) {
    public Selection {
        sizes = sizes.stream().flatMap(typed -> Arrays.stream(typed.split(","))).toList();
        for (String size : sizes) {
            if (size.indexOf('=') < 1) {
                throw Problem.badInput("a size is written like n=4096, not '" + size + "'");
            }
            number(size);
        }
    }

    public boolean matches(TargetRecord target) {
        return hasDevice(target.kind()) && hasSize(target);
    }

    public boolean hasSize(TargetRecord target) {
        return sizes.stream().allMatch(size -> holds(target.size(), size));
    }

    /** Prefers an exact name to a partial match, so that a device can be chosen whose name is a prefix of another's. */
    public List<CurrentResults> devicesAmong(List<CurrentResults> allCurrent) {
        List<CurrentResults> matches = allCurrent.stream()
                .filter(current -> hasDevice(current.newest().kind()))
                .toList();
        List<CurrentResults> whole = matches.stream()
                .filter(current -> device != null && plain(current.device()).equals(plain(device)))
                .toList();
        return whole.isEmpty() ? matches : whole;
    }

    /** The given architecture, or else the device's if its model is known. */
    public Optional<String> impliedArch() {
        return Optional.ofNullable(arch)
                .or(() -> Optional.ofNullable(device).map(Architectures::of).filter(known -> !known.equals("unknown")));
    }

    public Config size() {
        Map<String, Value> values = new LinkedHashMap<>();
        for (String typed : sizes) {
            BigDecimal number = number(typed);
            boolean whole = number.compareTo(BigDecimal.valueOf(number.longValue())) == 0;
            Value value = whole ? new Value.Int(number.longValue()) : new Value.Real(number.doubleValue());
            if (!Objects.requireNonNullElse(values.put(name(typed), value), value)
                    .equals(value)) {
                throw Problem.badInput("the size " + name(typed) + " is given twice; ask for one at a time");
            }
        }
        return new Config(values);
    }

    /** The sum of |log(ratio)| over the sizes. */
    public double distance(Config other) {
        Config asked = size();
        return asked.values().keySet().stream()
                .mapToDouble(name -> Math.abs(logarithm(asked, name).orElseThrow()
                        - logarithm(other, name).orElse(1e6)))
                .sum();
    }

    /** A size of 0 or less counts as 0.5, so that its nearest size is 1. */
    public static OptionalDouble logarithm(Config size, String name) {
        return Optional.ofNullable(size.values().get(name))
                .flatMap(value -> Datum.of(value).number())
                .stream()
                .mapToDouble(number -> Math.log(number.signum() > 0 ? number.doubleValue() : 0.5))
                .findFirst();
    }

    /** An A10 is not an A100, nor an A40 an A4000: a known model's name must not stop in the middle of a number. */
    private boolean hasDevice(DeviceKind kind) {
        return (arch == null || Architecture.same(kind.arch(), arch))
                && (device == null
                        || (plain(kind.device()).contains(plain(device))
                                && (Pattern.compile(Pattern.quote(plain(device)) + "(?!\\d)")
                                                .matcher(plain(kind.device()))
                                                .find()
                                        || Architectures.of(device).equals("unknown"))));
    }

    private static String plain(String device) {
        return device.strip().toLowerCase(Locale.ROOT).replace('_', ' ').replace('-', ' ');
    }

    private static boolean holds(Config size, String typed) {
        Value value = size.values().get(name(typed));
        return value != null && number(typed).compareTo(Datum.of(value).number().orElseThrow()) == 0;
    }

    private static String name(String size) {
        return size.substring(0, size.indexOf('=')).strip();
    }

    /** Written as in a campaign: {@code 4096}, {@code 1e6}, {@code 2**20}. */
    private static BigDecimal number(String size) {
        try {
            return Expression.compile(size.substring(size.indexOf('=') + 1).strip(), List.of())
                    .evaluate(new Bindings(0))
                    .number()
                    .orElseThrow(() -> Problem.badInput("the size " + size + " is not a number"));
        } catch (ExpressionException e) {
            throw Problem.badInput("the size " + size + " is not a number: " + e.getMessage());
        }
    }
}
