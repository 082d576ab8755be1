package dev.warptune.coordinator.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names in a store's folder at one moment. */
record StoreFiles(Path folder, Set<String> names) {
    /** RocksDB writes its options last when it makes a store. */
    private static final Pattern OF_A_STORE_IN_USE =
            Pattern.compile("\\d+\\.(sst|blob|log)|OPTIONS-\\d+|" + LastWrite.NAME);

    static StoreFiles in(Path folder) throws IOException {
        if (Files.notExists(folder)) {
            return new StoreFiles(folder, Set.of());
        }
        try (Stream<Path> files = Files.list(folder)) {
            return new StoreFiles(
                    folder, files.map(file -> file.getFileName().toString()).collect(Collectors.toSet()));
        }
    }

    /** False where there is nothing yet, or only what a first start leaves when it is killed early. */
    boolean used() {
        return names.stream().anyMatch(OF_A_STORE_IN_USE.asMatchPredicate());
    }

    List<Path> tables() {
        return numbered("sst");
    }

    List<Path> blobFiles() {
        return numbered("blob");
    }

    List<Path> logs() {
        return numbered("log");
    }

    /** The number in the file's name. RocksDB gives each new file a higher number. */
    static long number(Path file) {
        String name = file.getFileName().toString();
        return Long.parseLong(name.substring(0, name.indexOf('.')));
    }

    private List<Path> numbered(String extension) {
        return names.stream()
                .filter(Pattern.compile("\\d{1,18}\\." + extension).asMatchPredicate())
                .map(folder::resolve)
                .sorted(Comparator.comparingLong(StoreFiles::number))
                .toList();
    }
}
