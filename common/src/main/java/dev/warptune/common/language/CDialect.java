package dev.warptune.common.language;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

public final class CDialect implements Dialect {
    @Override
    public String name() {
        return "C";
    }

    @Override
    public List<String> endings() {
        return List.of(".c");
    }

    @Override
    public List<String> toolchains() {
        return List.of("cc");
    }

    @Override
    public Map<String, String> refusedKeys() {
        return Map.of(
                "compiler",
                "this chooses between CUDA's compilers; for C, set the variable CC",
                "call",
                "a C function is always called on the host; remove this key",
                "tensor_map",
                "only CUDA has tensor maps",
                "texture",
                "only CUDA has textures",
                "launch",
                "a C function is called, not launched; remove this key",
                "sanitize",
                "compute-sanitizer checks only CUDA kernels; remove this key");
    }

    @Override
    public boolean namesStructs() {
        return true;
    }

    @Override
    public SourceSyntax syntax() {
        return new SourceSyntax(
                Map.of(),
                "void function that is not static",
                Pattern.compile("(?s)(?!.*\\bstatic\\b).*\\bvoid\\b[^*]*"),
                null,
                Pattern.compile(".*"));
    }
}
