package dev.warptune.cli.command;

import dev.warptune.cli.terminal.Terminal;
import dev.warptune.common.outcome.FinalistCheck;
import dev.warptune.coordinator.query.Best;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Queries;
import dev.warptune.coordinator.query.ResultRow;
import dev.warptune.coordinator.query.Selection;
import dev.warptune.coordinator.query.TargetStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that each deliberate fault in one of selftest's campaigns got the expected status. */
record FaultChecks(Queries queries, CampaignStatus run, Terminal terminal) {
    private static final String SANITIZED = "sanitized";
    /** A size close to the one in finalists.yaml, at which that campaign's winner gives wrong outputs. */
    private static final String OTHER_SIZE = "n=500";

    List<SelftestCommand.Check> all() {
        List<SelftestCommand.Check> checks = new ArrayList<>();
        for (TargetStatus target : run.targets()) {
            Optional<String> unsanitized = Optional.ofNullable(target.best())
                    .filter(best -> run.name().equals(SANITIZED))
                    .flatMap(best -> FinalistCheck.sanitized().stream()
                            .flatMap(check -> Stream.ofNullable(best.unchecked().get(check.toString())))
                            .findFirst());
            if (unsanitized.isPresent()) {
                terminal.warning(
                        "races and barriers cannot be checked on " + target.device() + ": " + unsanitized.get());
            } else {
                queries.results(run.id(), new Selection(null, target.device(), List.of()), row -> {
                    if (row.device().equals(target.device())) {
                        checks.add(judge(row, target));
                    }
                });
            }
        }
        return checks;
    }

    private SelftestCommand.Check judge(ResultRow row, TargetStatus target) {
        String fault = String.valueOf(row.config().values().get("FAULT"));
        // A GPU without clusters or tensor maps is right to refuse a launch that needs them.
        boolean ok = fault.startsWith(row.status() + "_")
                || String.valueOf(row.message()).matches("(clusters|tensor maps) need .*");
        String message = row.message();
        if (fault.equals("passed_drops_tail")) {
            ok &= !atOtherSize(target).config().equals(row.config());
            message = "at " + OTHER_SIZE + ", best gives " + atOtherSize(target).config();
        } else if (fault.equals("passed_needs_zeros")) {
            Best given = atOtherSize(target);
            ok &= given.config().equals(row.config())
                    && !given.checked().contains(FinalistCheck.INITIAL_CONTENTS.toString());
            message = "checked: " + String.join(", ", given.checked());
        }
        return new SelftestCommand.Check(fault, row.device(), row.status(), ok, message);
    }

    private Best atOtherSize(TargetStatus target) {
        return queries.best(run.id(), new Selection(null, target.device(), List.of(OTHER_SIZE)), false);
    }
}
