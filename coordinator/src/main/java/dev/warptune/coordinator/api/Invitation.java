package dev.warptune.coordinator.api;

/** @param ticket signs one browser in to the dashboard */
public record Invitation(String ticket) {
    /** The ticket follows a #, because a browser never sends that part to a server or proxy. */
    public String link(String server) {
        return server + "/#ticket=" + ticket;
    }
}
