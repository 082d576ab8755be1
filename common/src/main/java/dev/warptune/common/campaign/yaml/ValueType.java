package dev.warptune.common.campaign.yaml;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.workload.ElementType;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code type} names: an element, or one of CUDA's vectors of them.
 *
 * @param lanes 1 for a plain element
 */
public record ValueType(ElementType element, int lanes) {
    private static final int MOST_ALIGNMENT = 16;
    private static final Pattern VECTOR = Pattern.compile("(?:__nv_|nv_|__)?([a-z]+|bfloat16)([234])");
    private static final Map<String, ElementType> LANES = Map.ofEntries(
            Map.entry("char", ElementType.INT8),
            Map.entry("uchar", ElementType.UINT8),
            Map.entry("short", ElementType.INT16),
            Map.entry("ushort", ElementType.UINT16),
            Map.entry("int", ElementType.INT32),
            Map.entry("uint", ElementType.UINT32),
            Map.entry("dim", ElementType.UINT32),
            Map.entry("long", ElementType.INT64),
            Map.entry("ulong", ElementType.UINT64),
            Map.entry("longlong", ElementType.INT64),
            Map.entry("ulonglong", ElementType.UINT64),
            Map.entry("half", ElementType.FLOAT16),
            Map.entry("bfloat16", ElementType.BFLOAT16),
            Map.entry("float", ElementType.FLOAT32),
            Map.entry("double", ElementType.FLOAT64));

    static ValueType read(Entry entry) {
        // PyTorch's and NumPy's name for the same type.
        if (entry.text().equals("float8_e4m3fn")) {
            return new ValueType(ElementType.FLOAT8_E4M3, 1);
        }
        ElementType meant = entry.text().equals("bool")
                ? ElementType.UINT8
                : entry.text().equals("bfloat16") ? null : LANES.get(entry.text());
        if (meant != null) {
            throw entry.mistake("unknown value '" + entry.text() + "'; did you mean '" + meant + "'?");
        }
        Matcher vector = VECTOR.matcher(entry.text());
        ElementType lane = vector.matches() ? LANES.get(vector.group(1)) : null;
        return lane == null
                ? new ValueType(entry.oneOf(ElementType.values()), 1)
                : new ValueType(lane, Integer.parseInt(vector.group(2)));
    }

    /** What a campaign calls this vector, if CUDA has one. */
    public static Optional<String> vectorName(ElementType element, long lanes) {
        return LANES.keySet().stream()
                .filter(lane -> LANES.get(lane) == element && !lane.equals("dim"))
                .sorted()
                .map(lane -> lane + lanes)
                .filter(unused -> lanes >= 2 && lanes <= 4)
                .findFirst();
    }

    /** As in vector_types.h. */
    int alignment() {
        return lanes == 3 ? element.bytes() : Math.min(MOST_ALIGNMENT, lanes * element.bytes());
    }
}
