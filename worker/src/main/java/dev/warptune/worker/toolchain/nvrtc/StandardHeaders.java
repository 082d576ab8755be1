package dev.warptune.worker.toolchain.nvrtc;

import dev.warptune.common.syntax.Text;
import dev.warptune.worker.source.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The C and C++ headers that we give NVRTC, which has none. They are in a folder, since headers that NVRTC is given in
 * memory would hide the user's own of the same name.
 */
final class StandardHeaders {
    /** Those that nvcc's sources use without including them. A name comes from the first that has it. */
    private static final List<String> IMPLICIT = List.of(
            "stddef.h",
            "sys/types.h",
            "stdint.h",
            "limits.h",
            "float.h",
            "stdlib.h",
            "string.h",
            "math.h",
            "algorithm",
            "limits",
            "type_traits",
            "utility");

    static final List<String> NAMES = Stream.concat(
                    IMPLICIT.stream(),
                    Pattern.compile(" ")
                            .splitAsStream("assert.h inttypes.h stdbool.h stdio.h time.h"
                                    + " cassert cfloat cinttypes climits cmath cstdbool cstddef cstdint cstdio cstdlib"
                                    + " cstring ctime array complex functional initializer_list new tuple"
                                    + " cub/cub.cuh cuda.h cudaTypedefs.h warptune-redefinitions.h"))
            .toList();

    private static final Pattern LACKING =
            Pattern.compile("error: (?:identifier|namespace \"std\" has no member|more than one instance of"
                    + " overloaded function|no instance of overloaded function) \"(?:std::)?([A-Za-z]\\w*)\"");

    /** Lines whose words a header does not declare, such as the limits in {@code #include <cuda/std/limits>}. */
    private static final Pattern NO_DECLARATION = Pattern.compile("(?m)^#(?:include|pragma).*");

    private final Path folder;
    private final Map<String, Set<String>> wordsOfImplicit = new LinkedHashMap<>();

    /** Writes the headers to a new temporary folder, which goes when this process does. */
    StandardHeaders() throws IOException {
        folder = Files.createTempDirectory("include");
        for (String name : NAMES) {
            String text = Resource.text(StandardHeaders.class, "include/" + name);
            Path file = folder.resolve(name);
            Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Files.writeString(file, text);
            if (IMPLICIT.contains(name)) {
                wordsOfImplicit.put(
                        name, Text.words(NO_DECLARATION.matcher(Text.code(text)).replaceAll("")));
            }
        }
    }

    Path folder() {
        return folder;
    }

    /** Whether a failed compile's log has an error that {@link #declaring} might cure. */
    static boolean lacksNames(String log) {
        return LACKING.matcher(log).find();
    }

    /** The implicit headers that have the names which a failed compile lacked. */
    List<Path> declaring(String log) {
        return LACKING.matcher(log)
                .results()
                .flatMap(lack -> wordsOfImplicit.entrySet().stream()
                        .filter(header -> header.getValue().contains(lack.group(1)))
                        .limit(1))
                .map(header -> folder.resolve(header.getKey()))
                .distinct()
                .toList();
    }

    /** Names our headers in a log as a source would, so that a message is the same from every process. */
    String withoutFolder(String log) {
        return log.replace(folder + "/", "");
    }
}
