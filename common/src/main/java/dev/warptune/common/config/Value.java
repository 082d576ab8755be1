package dev.warptune.common.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;

/** One value of a parameter or a size. In JSON it keeps its type: 256, 0.5, true, "shared". */
public sealed interface Value {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Value fromJson(JsonNode node) {
        if (node.isIntegralNumber() && node.canConvertToLong()) {
            return new Int(node.longValue());
        } else if (node.isFloatingPointNumber()) {
            return new Real(node.doubleValue());
        } else if (node.isBoolean()) {
            return new Bool(node.booleanValue());
        } else if (node.isTextual()) {
            return new Word(node.textValue());
        }
        throw new IllegalArgumentException("not a number, a word, true or false: " + node);
    }

    record Int(@JsonValue long value) implements Value {
        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    record Real(@JsonValue double value) implements Value {
        @Override
        public String toString() {
            return Double.toString(value);
        }
    }

    record Bool(@JsonValue boolean value) implements Value {
        @Override
        public String toString() {
            return Boolean.toString(value);
        }
    }

    record Word(@JsonValue String value) implements Value {
        @Override
        public String toString() {
            return value;
        }
    }
}
