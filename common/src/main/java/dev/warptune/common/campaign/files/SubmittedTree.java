package dev.warptune.common.campaign.files;

import dev.warptune.common.campaign.Submission;
import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The files of a submission. It never touches a file system. */
public final class SubmittedTree extends FileTree {
    private final Submission submission;
    private final Blobs blobs;
    private final SortedMap<Path, Hash> files = new TreeMap<>();

    public SubmittedTree(Submission submission, Blobs blobs) {
        this.submission = submission;
        this.blobs = blobs;
        if (submission.files().size() > MAX_FILES) {
            throw Problem.badInput("the submission has more than the limit of " + MAX_FILES + " files");
        }
        submission.files().forEach((name, hash) -> files.put(checked(name), hash));
    }

    private static Path checked(String name) {
        return path(name)
                .filter(path -> !name.isEmpty() && !path.isAbsolute() && !path.startsWith(".."))
                .filter(path -> path.normalize().toString().equals(name))
                .orElseThrow(() -> Problem.badInput(
                        "the submission's file " + Entry.quote(name) + " does not have a plain relative name"));
    }

    public Path campaignFile() {
        return checked(submission.file());
    }

    @Override
    public boolean has(Path name) {
        return files.containsKey(name);
    }

    @Override
    public void make(Path name, Content content) {
        // The submitter has already generated these files and included them.
    }

    @Override
    List<Path> list(Path folder) {
        return files.keySet().stream()
                .filter(name -> folderOf(name).equals(folder))
                .toList();
    }

    @Override
    public InputStream open(Path name) throws IOException {
        return blobs.open(hash(name));
    }

    @Override
    Hash hash(Path name) throws IOException {
        Hash hash = files.get(name);
        if (hash == null) {
            throw new FileNotFoundException("it is not among the submission's files");
        }
        return hash;
    }

    @Override
    void followed(Path folder, Path written) {
        // A submission's root folder is already fixed.
    }
}
