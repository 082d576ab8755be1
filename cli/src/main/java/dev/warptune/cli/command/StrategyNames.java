package dev.warptune.cli.command;

import dev.warptune.coordinator.search.Strategies;
import java.util.Iterator;

/** For help and completion. */
final class StrategyNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return Strategies.names().iterator();
    }
}
