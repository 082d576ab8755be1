package dev.warptune.common.http;

/** The body of every answer that is not a success. */
public record Refusal(String error) {}
