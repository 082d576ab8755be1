package dev.warptune.coordinator.api;

/** @param ticket signs one browser in to the dashboard */
public record Invitation(String ticket) {
    /** A browser sends nothing after the # to any server or proxy. */
    public String link(String server) {
        return server + "/#ticket=" + ticket;
    }
}
