package dev.warptune.worker.cpu;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

public final class Processor {
    private Processor() {}

    public static String model() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(arch() + " CPU");
        } catch (IOException e) {
            throw Problem.environment("cannot read /proc/cpuinfo: the C back end needs Linux", e);
        }
    }

    public static String arch() {
        return System.getProperty("os.arch").replace("amd64", "x86_64");
    }
}
