package dev.warptune.cli.gate;

import dev.warptune.common.json.Json;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Workload;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether two versions of a kernel can run on the same arrays. */
final class Signatures {
    private Signatures() {}

    /** Empty if both can run on the same arrays. Array contents, tolerances and scalar values are ignored. */
    static Optional<String> difference(Workload saved, Workload today) {
        if (saved.language() != today.language()) {
            return Optional.of("the saved kernel is in " + saved.language() + ", and today's in " + today.language());
        }
        List<String> before = described(saved);
        List<String> after = described(today);
        if (before.equals(after)) {
            return saved.structs().equals(today.structs())
                    ? changedConstant(saved, today)
                    : Optional.of("the layout of a struct has changed");
        }
        List<String> changes = Stream.concat(
                        before.stream().filter(each -> !after.contains(each)).map(each -> "it had " + each),
                        after.stream().filter(each -> !before.contains(each)).map(each -> "it now has " + each))
                .toList();
        return Optional.of(
                "the arguments have changed: " + (changes.isEmpty() ? "their order" : String.join("; ", changes)));
    }

    /** Both versions would run with the constant's saved value, which would hide the effect of the new value. */
    private static Optional<String> changedConstant(Workload saved, Workload today) {
        return today.constants().stream()
                .filter(constant -> !saved.constants().contains(constant))
                .findFirst()
                .map(constant -> "the constant " + constant.name() + " has another value");
    }

    private static List<String> described(Workload workload) {
        return Stream.concat(
                        workload.arguments().stream().map(Signatures::described),
                        workload.constants().stream()
                                .map(constant -> "the constant " + shape(constant))
                                .sorted())
                .toList();
    }

    private static String described(Argument argument) {
        if (argument instanceof Argument.Array array) {
            return (array.output() == null ? "the input " : "the output ") + shape(array);
        } else if (argument instanceof Argument.Scratch scratch) {
            Argument.Array answer = scratch.answer();
            return answer == null
                    ? "the scratch array " + scratch.name() + " (" + scratch.type() + ")"
                    : "the scratch output " + shape(answer);
        } else if (argument instanceof Argument.Alternatives alternatives) {
            return alternatives.arrays().stream().map(Signatures::described).collect(Collectors.joining(" or "));
        } else if (argument instanceof Argument.View view) {
            return "the view " + view.name() + " of " + view.of();
        } else if (argument instanceof Argument.TensorMap map) {
            return "the tensor map " + map.name() + " of " + map.of() + " (" + map.rank() + " dimensions"
                    + (map.nanOutside() ? ", NaN outside" : "") + (map.byPointer() ? ", by pointer)" : ")");
        } else if (argument instanceof Argument.Texture texture) {
            return "the texture " + new String(Json.write(texture), StandardCharsets.UTF_8);
        }
        return "the scalar " + argument.name() + " (" + argument.type() + ")";
    }

    private static String shape(Argument.Array array) {
        return array.name() + " (" + array.length() + " of " + array.type() + ")";
    }
}
