package dev.warptune.common.campaign.portable;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import dev.warptune.common.workload.ElementType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A campaign's arguments and steps, with their formulas unevaluated. Its JSON is part of a tuned file, which users keep,
 * so every name here must stay stable.
 *
 * @param computedSizes the sizes that one formula gives from other sizes
 * @param host whether the steps are host functions
 */
public record Operation(
        List<String> sizes, Map<String, Term> computedSizes, List<Input> arguments, List<Step> steps, boolean host) {

    /** @param text only for messages */
    public record Term(String text, JsonNode tree) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    public sealed interface Input {}

    /** @param length null where a file gives it */
    @JsonTypeName("array")
    public record Array(
            String name, ElementType type, @Nullable Term length, boolean output) implements Input {}

    @JsonTypeName("scalar")
    public record Scalar(String name, ElementType type, Term value) implements Input {}

    /** @param outputLength null unless its first elements are an output */
    @JsonTypeName("scratch")
    public record Scratch(
            String name,
            ElementType type,
            Term length,
            @Nullable Term outputLength) implements Input {}

    @JsonTypeName("view")
    public record View(String name, ElementType type, String of, Term offset) implements Input {}

    @JsonTypeName("tensor_map")
    public record TensorMap(
            String name,
            ElementType type,
            String of,
            List<Term> shape,
            List<Term> strides,
            List<Term> box,
            @Nullable Term swizzle,
            @Nullable Term promotion,
            boolean nanOutside,
            boolean byPointer)
            implements Input {}

    @JsonTypeName("texture")
    public record Texture(
            String name,
            ElementType type,
            String of,
            int lanes,
            String edge,
            boolean interpolates,
            boolean normalized,
            boolean readsFloats)
            implements Input {}

    /** One parameter of a function: an argument, or the fields of a struct, each with its offset in bytes. */
    public record Parameter(int bytes, Map<String, Integer> offsets) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Step(
            String function,
            List<Parameter> parameters,
            @Nullable Term when,
            @Nullable Term repeat,
            List<Term> grid,
            List<Term> block,
            List<Term> cluster,
            @Nullable Term sharedBytes,
            @Nullable Term cooperative,
            @Nullable Term carveout) {}
}
