package dev.warptune.common.campaign.python;

import dev.warptune.common.campaign.files.DiskTree;
import dev.warptune.common.campaign.python.PythonProcess.ArrayFile;
import dev.warptune.common.campaign.python.PythonProcess.Purpose;
import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.content.Spool;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.Fill;
import dev.warptune.common.workload.Generated;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls a campaign's functions on this machine, and adds what they return to its files. */
public final class ArrayGenerator implements AutoCloseable {
    private final DiskTree tree;
    private final InputWriter writer;
    private @Nullable Started started;
    private boolean closed;

    private record Started(Scratch scratch, PythonProcess python, Spool spool) {}

    /**
     * What the functions are called about.
     *
     * @param arrays all that the baseline takes, by name
     * @param fillable the names of those that {@code inputs} may give
     * @param scalars the baseline's
     * @param folder for the files that are made, in the campaign's tree
     */
    record Question(
            Config size,
            Map<String, Argument.Array> arrays,
            Set<String> fillable,
            Map<String, Number> scalars,
            Path folder) {}

    public ArrayGenerator(DiskTree tree, InputWriter writer) {
        this.tree = tree;
        this.writer = writer;
    }

    boolean open() {
        return !closed;
    }

    /** The seed is also the salt of the campaign's own random fills. */
    Generated.ArraySet generate(
            Optional<PythonFunction> inputs, Optional<PythonFunction> reference, Question question, long seed)
            throws IOException {
        try (Scratch files = new Scratch(start().scratch.folder("arrays"))) {
            List<ArrayFile> all = named(question.arrays.values().stream(), files.folder("inputs"));
            List<ArrayFile> made = List.of();
            if (inputs.isPresent()) {
                made = returned(
                        inputs.get(),
                        Purpose.INPUTS,
                        question,
                        seed,
                        List.of(),
                        all.stream()
                                .filter(array -> question.fillable.contains(array.name()))
                                .toList());
            }
            List<ArrayFile> answers = List.of();
            if (reference.isPresent()) {
                List<String> taken = ask(reference.get(), Purpose.DESCRIBE, question, seed, List.of(), List.of())
                        .names();
                List<ArrayFile> given = all.stream()
                        .filter(array -> taken == null || taken.contains(array.name()))
                        .toList();
                for (ArrayFile array : given) {
                    if (!made.contains(array)) {
                        write(Objects.requireNonNull(question.arrays.get(array.name())), seed, Path.of(array.file()));
                    }
                }
                answers = answers(reference.get(), question, seed, given, files.folder("answers"));
            }
            return new Generated.ArraySet(seed, keep(made, question.folder), keep(answers, question.folder));
        }
    }

    @Override
    public void close() {
        closed = true;
        if (started != null) {
            started.python.close();
            started.scratch.close();
        }
    }

    private List<ArrayFile> answers(
            PythonFunction reference, Question question, long seed, List<ArrayFile> given, Path folder)
            throws IOException {
        List<ArrayFile> wanted = named(
                question.arrays.values().stream()
                        .filter(array ->
                                array.output() != null && array.output().expected() == null),
                folder);
        List<ArrayFile> returned = returned(reference, Purpose.ANSWER, question, seed, given, wanted);
        for (ArrayFile output : wanted) {
            if (!returned.contains(output)) {
                throw reference.entry().mistake(reference.name() + " returned nothing for the output " + output.name());
            }
        }
        return returned;
    }

    private Started start() throws IOException {
        if (started == null) {
            Scratch scratch = Scratch.temporary();
            started = new Started(scratch, new PythonProcess(scratch.root()), new Spool());
        }
        return started;
    }

    private static List<ArrayFile> named(Stream<Argument.Array> arrays, Path folder) {
        List<ArrayFile> files = new ArrayList<>();
        arrays.forEach(array -> files.add(new ArrayFile(
                array.name(),
                array.type(),
                array.length(),
                folder.resolve(files.size() + ".npy").toString())));
        return files;
    }

    private List<ArrayFile> returned(
            PythonFunction function,
            Purpose purpose,
            Question question,
            long seed,
            List<ArrayFile> given,
            List<ArrayFile> wanted)
            throws IOException {
        List<String> names = Objects.requireNonNull(
                ask(function, purpose, question, seed, given, wanted).names());
        return wanted.stream().filter(array -> names.contains(array.name())).toList();
    }

    private PythonProcess.Reply ask(
            PythonFunction function,
            Purpose purpose,
            Question question,
            long seed,
            List<ArrayFile> given,
            List<ArrayFile> wanted)
            throws IOException {
        List<String> known = (purpose == Purpose.INPUTS
                        ? Stream.of(question.size.values().keySet())
                        : Stream.of(
                                question.arrays.keySet(),
                                question.scalars.keySet(),
                                question.size.values().keySet()))
                .flatMap(Set::stream)
                .distinct()
                .toList();
        PythonProcess.Reply reply = start().python
                .ask(new PythonProcess.Call(
                        purpose,
                        tree.onDisk(function.file()).toString(),
                        function.name(),
                        seed,
                        question.size,
                        question.scalars,
                        given,
                        wanted,
                        known));
        if (reply.mistake() != null) {
            throw function.entry()
                    .mistake(function.name()
                            + (purpose == Purpose.DESCRIBE
                                            || question.size.values().isEmpty()
                                    ? ""
                                    : " at " + question.size)
                            + ": " + reply.mistake());
        }
        return reply;
    }

    private void write(Argument.Array array, long salt, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            if (array.fill() instanceof Fill.File saved) {
                try (InputStream content = tree.blobs().open(saved.npy())) {
                    content.transferTo(out);
                }
            } else {
                out.write(Npy.header(array.type(), array.length()));
                writer.write(array, salt, out);
            }
        }
    }

    private Map<String, Hash> keep(List<ArrayFile> arrays, Path folder) throws IOException {
        Spool spool = start().spool;
        Map<String, Hash> hashes = new TreeMap<>();
        for (ArrayFile array : arrays) {
            Spool.Part part = spool.add(Path.of(array.file()));
            hashes.put(array.name(), tree.add(folder, ".npy", () -> spool.open(part)));
        }
        return hashes;
    }
}
