package dev.warptune.cli.tuned;

import dev.warptune.common.campaign.portable.AtSize;
import dev.warptune.common.campaign.portable.Operation;
import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a tuned file says of its contents. Users keep these files, so a change that an earlier reader would misread needs
 * a new version.
 *
 * @param warptuneTuned the format's version
 * @param operations one for each way in which the runs wrote the campaign
 * @param failed where variants were measured and none passed
 */
record Manifest(
        int warptuneTuned,
        String name,
        String language,
        List<Operation> operations,
        List<Choice> choices,
        List<Place> failed) {
    static final int VERSION = 1;

    record Place(String arch, Config size) {}

    /**
     * @param operation a place among the operations
     * @param winner for this very size
     * @param alternatives for the untuned sizes that are nearest to this one, of which the first that is allowed serves
     */
    record Choice(
            String arch, Config size, int operation, AtSize atSize, Candidate winner, List<Candidate> alternatives) {}

    /** @param binaries by architecture */
    record Candidate(Config config, List<Operation.Term> requires, Map<String, Binary> binaries) {}

    /**
     * @param entries the symbol of each step that was compiled, by the step's place
     * @param constants the symbol of each constant that the code has
     * @param asTimed whether this is the machine code that was timed; null if no hash of that is stored
     */
    record Binary(
            Hash image,
            Map<Integer, String> entries,
            Map<String, String> constants,
            @Nullable Boolean asTimed) {}
}
