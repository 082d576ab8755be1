package dev.warptune.common.campaign;

import java.util.List;

/**
 * What a problem written for another tuner asks for and does not get. Each remark names its place.
 *
 * @param caveats what is passed over, or done differently
 * @param obstacles why its kernel cannot run; its variants can still be counted and replayed
 */
public record Remarks(List<String> caveats, List<String> obstacles) {
    public static final Remarks NONE = new Remarks(List.of(), List.of());

    public Remarks {
        caveats = List.copyOf(caveats);
        obstacles = List.copyOf(obstacles);
    }
}
