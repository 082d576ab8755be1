package dev.warptune.common.json;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;

/** Keys are snake_case, times are ISO 8601, and unknown keys are passed over so that a later release can add some. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            // This also writes each double the same on every JDK, which keeps the keys of stored results valid.
            .enable(com.fasterxml.jackson.core.StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .addModule(new JavaTimeModule())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .build();

    private Json() {}

    public static ObjectMapper mapper() {
        return MAPPER;
    }

    /** The mapper for outside input, which refuses a null within a list or a map. */
    public static ObjectMapper wary() {
        return Wary.MAPPER;
    }

    private static final class Wary {
        static final ObjectMapper MAPPER = Json.MAPPER
                .copy()
                .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .addHandler(new DeserializationProblemHandler() {
                    @Override
                    public Object handleWeirdStringValue(
                            DeserializationContext context, Class<?> type, String text, String why) throws IOException {
                        // RFC 3339 allows a space for the T, and Python prints one.
                        return type == Instant.class && text.contains(" ")
                                ? context.readTreeAsValue(TextNode.valueOf(text.replace(' ', 'T')), type)
                                : NOT_HANDLED;
                    }
                });
    }

    /** The parser's error message, without the location or the names of Jackson's settings. */
    public static String cause(JsonProcessingException mistake) {
        if (mistake instanceof InvalidNullException) {
            return "a value is null";
        } else if (mistake instanceof InvalidFormatException wrong
                && wrong.getTargetType().isEnum()) {
            return "'" + wrong.getValue() + "' is none of "
                    + MAPPER.valueToTree(wrong.getTargetType().getEnumConstants());
        }
        return String.valueOf(mistake.getOriginalMessage()).replaceAll(", from `[^`]*`|: enable `[^`]*` to allow", "");
    }

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(byte[] json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
