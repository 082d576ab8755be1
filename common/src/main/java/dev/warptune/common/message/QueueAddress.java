package dev.warptune.common.message;

import java.util.Map;

/**
 * Where a worker takes jobs and sends reports. When any of it changes, the worker connects anew.
 *
 * @param kafka client properties, credentials included
 * @param jobsTopic also the name of its share group
 */
public record QueueAddress(Map<String, String> kafka, String jobsTopic, String reportsTopic) {
    public QueueAddress {
        kafka = Map.copyOf(kafka);
    }

    /** Leaves the credentials out. */
    @Override
    public String toString() {
        return jobsTopic + " at " + kafka.get("bootstrap.servers");
    }
}
