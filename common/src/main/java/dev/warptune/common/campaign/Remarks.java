package dev.warptune.common.campaign;

import java.util.List;

/**
 * What a file written for another tuner asks for that warptune does not do. Each remark names its place.
 *
 * @param caveats what is ignored, or done differently
 * @param obstacles why the kernel cannot run; its variants can still be counted and replayed
 */
public record Remarks(List<String> caveats, List<String> obstacles) {
    public static final Remarks NONE = new Remarks(List.of(), List.of());

    public Remarks {
        caveats = List.copyOf(caveats);
        obstacles = List.copyOf(obstacles);
    }
}
