package dev.warptune.common.campaign.files;

import dev.warptune.common.campaign.Submission;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** This machine's files. It notes those that a campaign uses, which then make up its submission. */
public final class DiskTree extends FileTree {
    private static final Path SLASH = Path.of("/");

    private record Large(Path file, FileTime modified) {}

    private final Map<Path, Hash> used = new HashMap<>();
    private final CommonFolder root = new CommonFolder();

    /** Sources stay in memory as they were read, so that an edit during a run cannot change what a hash stands for. */
    private final Map<Hash, byte[]> held = new HashMap<>();

    private final Map<Hash, Large> large = new HashMap<>();

    private final Map<Path, Path> overlaid = new HashMap<>();
    private final Map<Path, Content> made = new HashMap<>();
    private final Map<Hash, Content> madeByHash = new HashMap<>();

    /** Registers the campaign file's folder, and returns the file's name in this tree. */
    public Path enter(Path file) {
        try {
            Path absolute = file.toAbsolutePath();
            if (Files.isDirectory(absolute)) {
                throw Problem.badInput(file + ": this is a folder; give the campaign file in it");
            }
            Path name = SLASH.relativize(folderOf(absolute).toRealPath().resolve(absolute.getFileName()));
            root.cover(folderOf(name));
            return name;
        } catch (IOException e) {
            throw Problem.badInput(file + ": " + cause(e));
        }
    }

    /** Lets the files of a folder stand in another, in place of those of the same names there. */
    public void overlay(Path folder, Path base) {
        try (Stream<Path> files = Files.list(folder)) {
            Path target = SLASH.relativize(base.toRealPath());
            files.forEach(file -> overlaid.put(target.resolve(file.getFileName()), file.toAbsolutePath()));
        } catch (IOException e) {
            throw Problem.badInput(folder + " cannot be laid over " + base + ": " + cause(e));
        }
    }

    /** Adds a generated file to the submission, under a name that is made of its hash. */
    public Hash add(Path folder, String ending, Content content) throws IOException {
        try (InputStream bytes = content.open()) {
            Hash hash = Hash.of(bytes);
            used.put(folder.resolve(hash.hex() + ending), hash);
            madeByHash.put(hash, content);
            return hash;
        }
    }

    public Submission submission(Path file, List<String> sizes) {
        SortedMap<String, Hash> files = new TreeMap<>();
        used.forEach((name, hash) -> files.put(root.name(name), hash));
        if (files.size() > MAX_FILES) {
            throw Problem.badInput(onDisk(file) + ": it needs more than the limit of " + MAX_FILES + " files");
        }
        return new Submission(root.name(file), files, sizes);
    }

    public Blobs blobs() {
        return hash -> {
            byte[] bytes = held.get(hash);
            if (bytes != null) {
                return new ByteArrayInputStream(bytes);
            }
            Content content = madeByHash.get(hash);
            if (content != null) {
                return content.open();
            }
            Large array = large.get(hash);
            if (array == null) {
                throw new FileNotFoundException("no file of the campaign has the hash " + hash);
            } else if (!Files.getLastModifiedTime(array.file()).equals(array.modified())) {
                throw new IOException(array.file() + " changed after the campaign was read; run the command again");
            }
            return Files.newInputStream(array.file());
        };
    }

    @Override
    public boolean has(Path name) {
        return made.containsKey(name) || (!name.startsWith("..") && Files.isRegularFile(onDisk(name)));
    }

    @Override
    public void make(Path name, Content content) {
        made.put(name, content);
    }

    @Override
    List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(onDisk(folder))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(onDisk(folder))) {
            return files.map(file -> folder.resolve(file.getFileName()))
                    .filter(this::has)
                    .sorted()
                    .toList();
        }
    }

    @Override
    public InputStream open(Path name) throws IOException {
        Content content = made.get(name);
        return content != null ? content.open() : Files.newInputStream(onDisk(name));
    }

    @Override
    long knownBytes(Path name) {
        return onDisk(name).toFile().length();
    }

    @Override
    public byte[] read(Path name, int maxBytes) throws IOException {
        byte[] bytes = held.get(used.get(name));
        if (bytes == null) {
            bytes = super.read(name, maxBytes);
            Hash hash = Hash.of(bytes);
            used.put(name, hash);
            held.put(hash, bytes);
        }
        return bytes;
    }

    @Override
    Hash hash(Path name) throws IOException {
        Hash hash = used.get(name);
        if (hash == null) {
            Content derived = made.get(name);
            Large file = derived != null ? null : new Large(onDisk(name), Files.getLastModifiedTime(onDisk(name)));
            try (InputStream content = open(name)) {
                hash = Hash.of(content);
            }
            used.put(name, hash);
            if (derived != null) {
                madeByHash.put(hash, derived);
            } else {
                large.put(hash, file);
            }
        }
        return hash;
    }

    @Override
    void followed(Path folder, Path written) {
        root.coverWay(folder, written);
    }

    public Path onDisk(Path name) {
        return overlaid.getOrDefault(name, SLASH.resolve(name.startsWith(ABSOLUTE) ? ABSOLUTE.relativize(name) : name));
    }
}
