package dev.warptune.coordinator.history;

import java.time.Instant;
import java.util.Map;

/**
 * Where an imported campaign came from.
 *
 * @param file its name, without folders
 * @param methods by the place of their target, where the file tells
 */
public record Origin(String file, Instant imported, Map<Integer, Method> methods) {}
