package dev.warptune.worker.profile;

import java.util.Map;

/**
 * One reason why a warp does not issue its next instruction.
 *
 * @param reason as Nsight Compute names it, such as "long_scoreboard"
 * @param share of all the cycles between two instructions of a warp
 */
public record Stall(String reason, double share) {
    private static final Map<String, String> MEANINGS = Map.ofEntries(
            Map.entry("long_scoreboard", "waiting for a load from global, local or texture memory"),
            Map.entry("short_scoreboard", "waiting for shared memory, an indexed constant or a special function"),
            Map.entry("mio_throttle", "the queue for shared memory, indexed constants and special functions is full"),
            Map.entry("lg_throttle", "the queue for global and local memory is full"),
            Map.entry("tex_throttle", "the queue for textures is full"),
            Map.entry("math_pipe_throttle", "the arithmetic unit that it needs is busy"),
            Map.entry("wait", "waiting for the result of an instruction just before"),
            Map.entry("not_selected", "ready, but another warp went first"),
            Map.entry("barrier", "waiting for the rest of its block at a barrier"),
            Map.entry("membar", "waiting at a memory fence"),
            Map.entry("imc_miss", "a miss in the cache of constants"),
            Map.entry("no_instruction", "waiting for its next instruction to be fetched"),
            Map.entry("branch_resolving", "waiting for a branch's target"),
            Map.entry("drain", "it has ended, and waits for its stores"));

    /** Empty for a rare reason. */
    public String meaning() {
        return MEANINGS.getOrDefault(reason, "");
    }
}
