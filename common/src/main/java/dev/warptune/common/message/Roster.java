package dev.warptune.common.message;

import java.io.IOException;

/** The coordinator as a worker sees it, in the same process or over HTTP. */
@FunctionalInterface
public interface Roster {
    /** @throws IOException when the coordinator cannot be reached just now */
    Assignment heartbeat(Heartbeat heartbeat) throws IOException;
}
