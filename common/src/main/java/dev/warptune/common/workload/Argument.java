package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.warptune.common.content.Hash;
import org.jspecify.annotations.Nullable;

@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Argument.Array.class, name = "array"),
    @JsonSubTypes.Type(value = Argument.Scalar.class, name = "scalar"),
    @JsonSubTypes.Type(value = Argument.Scratch.class, name = "scratch")
})
public sealed interface Argument {
    String name();

    ElementType type();

    /** The bytes that it takes among the kernel's parameters: a scalar's size, or a pointer's. */
    default int passedBytes() {
        return this instanceof Scalar ? type().bytes() : Long.BYTES;
    }

    /**
     * @param length in elements, at least 1
     * @param output null for an input, which no variant may change
     */
    record Array(
            String name,
            ElementType type,
            long length,
            Fill fill,
            @Nullable Output output) implements Argument {
        public long bytes() {
            return length * type.bytes();
        }
    }

    /** Its value may depend on parameters, so each {@link Variant} carries it. */
    record Scalar(String name, ElementType type) implements Argument {}

    /**
     * Working memory, which is not verified. Its length may depend on parameters, so each {@link Variant} carries it.
     *
     * @param answer its first elements, where they are an output
     */
    record Scratch(
            String name,
            ElementType type,
            Fill fill,
            @Nullable Array answer) implements Argument {

        /** This array at one variant's length. */
        public Array sized(long length) {
            return new Array(name, type, length, fill, null);
        }
    }

    /**
     * An element is right when |actual - expected| is at most atol + rtol * |expected|. NaN is never right.
     *
     * @param atolGuessed whether the campaign gives no atol, so that it follows the size of the right answer
     * @param expected a .npy file with the right answer, or null when the workload's reference gives it
     */
    record Output(
            double rtol,
            double atol,
            boolean atolGuessed,
            @Nullable Hash expected) {
        public Output(double rtol, double atol, @Nullable Hash expected) {
            this(rtol, atol, false, expected);
        }
    }
}
