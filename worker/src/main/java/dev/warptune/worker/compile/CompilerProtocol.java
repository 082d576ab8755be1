package dev.warptune.worker.compile;

import dev.warptune.common.Internal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The messages to and from a compiler's process. Not JSON, because a JSON library would double the start-up time. */
@Internal
public final class CompilerProtocol {
    private CompilerProtocol() {}

    /**
     * @param kernels the names of the functions that are wanted
     * @param target what to compile for, where no option says so
     */
    public record Request(
            String folder, String file, String text, List<String> options, List<String> kernels, String target) {
        public Request(String folder, String file, String text, List<String> options, List<String> kernels) {
            this(folder, file, text, options, kernels, "");
        }

        byte[] encode() {
            return join(Stream.of(utf8(folder), utf8(file), utf8(text), texts(options), texts(kernels), utf8(target))
                    .toList());
        }

        static Request decode(byte[] frame) {
            List<byte[]> parts = split(frame);
            return new Request(
                    string(parts.get(0)),
                    string(parts.get(1)),
                    string(parts.get(2)),
                    texts(parts.get(3)),
                    texts(parts.get(4)),
                    string(parts.get(5)));
        }

        /** The same request with an empty source. */
        Request emptied() {
            return new Request(folder, file, "", options, List.of(), target);
        }

        public Request with(String option) {
            return new Request(
                    folder,
                    file,
                    text,
                    Stream.concat(options.stream(), Stream.of(option)).toList(),
                    kernels,
                    target);
        }

        public Request without(String option) {
            return new Request(
                    folder,
                    file,
                    text,
                    options.stream().filter(other -> !other.equals(option)).toList(),
                    kernels,
                    target);
        }
    }

    /**
     * @param image empty when the source did not compile
     * @param entries for each kernel asked for, its declaration in PTX
     * @param unused global variables that the PTX declares and never refers to, as it does with each constexpr
     * @param promoting the kernels that widen floats to double and compute with them
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Answer(byte[] image, String log, List<String> entries, List<String> unused, List<String> promoting) {
        byte[] encode() {
            return join(List.of(image, utf8(log), texts(entries), texts(unused), texts(promoting)));
        }

        static Answer decode(byte[] frame) {
            List<byte[]> parts = split(frame);
            return new Answer(
                    parts.get(0), string(parts.get(1)), texts(parts.get(2)), texts(parts.get(3)), texts(parts.get(4)));
        }

        public static Answer of(byte[] image, String log) {
            return new Answer(image, log, List.of(), List.of(), List.of());
        }

        public static Answer failure(String log) {
            return of(new byte[0], log);
        }

        public boolean compiled() {
            return image.length > 0;
        }
    }

    static byte[] texts(List<String> texts) {
        return join(texts.stream().map(CompilerProtocol::utf8).toList());
    }

    static List<String> texts(byte[] frame) {
        return split(frame).stream().map(CompilerProtocol::string).toList();
    }

    private static byte[] join(List<byte[]> parts) {
        ByteBuffer frame = ByteBuffer.allocate(
                parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum());
        parts.forEach(part -> frame.putInt(part.length).put(part));
        return frame.array();
    }

    private static List<byte[]> split(byte[] frame) {
        List<byte[]> parts = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(frame); rest.hasRemaining(); ) {
            byte[] part = new byte[rest.getInt()];
            rest.get(part);
            parts.add(part);
        }
        return parts;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String string(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
