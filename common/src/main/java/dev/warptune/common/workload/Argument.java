package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.warptune.common.Internal;
import dev.warptune.common.content.Hash;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Argument.Array.class, name = "array"),
    @JsonSubTypes.Type(value = Argument.Scalar.class, name = "scalar"),
    @JsonSubTypes.Type(value = Argument.Scratch.class, name = "scratch"),
    @JsonSubTypes.Type(value = Argument.Alternatives.class, name = "alternatives"),
    @JsonSubTypes.Type(value = Argument.View.class, name = "view"),
    @JsonSubTypes.Type(value = Argument.TensorMap.class, name = "tensor_map"),
    @JsonSubTypes.Type(value = Argument.Texture.class, name = "texture")
})
public sealed interface Argument {
    String name();

    ElementType type();

    /** The bytes that it takes among the kernel's parameters: a scalar's size, or a pointer's. */
    default int passedBytes() {
        return this instanceof Scalar ? type().bytes() : Long.BYTES;
    }

    /** How many numbers each {@link Variant} carries for it. */
    default int numbers() {
        return 1;
    }

    /** The arrays that it brings to the device for all variants to share. */
    default List<Array> arrays() {
        return List.of();
    }

    /** Whether the kernel gets the address of its first element. */
    default boolean pointsToElements() {
        return true;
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

        @Override
        public int numbers() {
            return 0;
        }

        @Override
        public List<Array> arrays() {
            return List.of(this);
        }
    }

    /** Its value may depend on parameters, so each {@link Variant} carries it. */
    record Scalar(String name, ElementType type) implements Argument {
        @Override
        public boolean pointsToElements() {
            return false;
        }
    }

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

        @Override
        public List<Array> arrays() {
            return answer == null ? List.of() : List.of(answer);
        }
    }

    /** An array whose files depend on parameters. Each {@link Variant} carries the place of the one that it takes. */
    @Internal
    record Alternatives(String name, ElementType type, List<Array> arrays) implements Argument {}

    /** An address within another argument. Each {@link Variant} carries the offset, in bytes. */
    @Internal
    record View(String name, ElementType type, String of) implements Argument {}

    /**
     * A descriptor for the bulk tensor copies of sm_90 and later. Each {@link Variant} carries its {@link TensorLayout}.
     *
     * @param of an array or a view
     * @param nanOutside whether elements beyond the shape are read as NaN, and not as zero
     * @param byPointer whether the kernel gets its address in the device's memory, and not the descriptor itself
     */
    @Internal
    record TensorMap(String name, ElementType type, String of, int rank, boolean nanOutside, boolean byPointer)
            implements Argument {
        public static final int BYTES = 128;

        @Override
        public int passedBytes() {
            return byPointer ? Long.BYTES : BYTES;
        }

        @Override
        public int numbers() {
            return TensorLayout.numbers(rank);
        }

        @Override
        public boolean pointsToElements() {
            return false;
        }
    }

    /**
     * A texture object that reads an array.
     *
     * @param lanes the elements in one texel
     * @param shape in texels, outermost first. If empty, the texture reads the array's own memory, and else a copy of it.
     * @param interpolates whether it filters linearly
     * @param normalized whether coordinates run from 0 to 1
     * @param readsFloats whether integers are read as floats from 0, or -1, to 1
     */
    @Internal
    record Texture(
            String name,
            ElementType type,
            String of,
            int lanes,
            List<Long> shape,
            Edge edge,
            boolean interpolates,
            boolean normalized,
            boolean readsFloats)
            implements Argument {
        /** What a coordinate outside the shape reads. */
        public enum Edge {
            WRAP,
            CLAMP,
            MIRROR,
            BORDER
        }

        @Override
        public int numbers() {
            return 0;
        }

        @Override
        public boolean pointsToElements() {
            return false;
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
