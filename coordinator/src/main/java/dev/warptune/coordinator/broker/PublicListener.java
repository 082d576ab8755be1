package dev.warptune.coordinator.broker;

/**
 * The broker's door for other machines, always behind TLS.
 *
 * @param advertisedHost the name or address by which workers reach this machine
 */
public record PublicListener(
        String bindHost, int port, String advertisedHost, String certificatePem, String privateKeyPem) {
    /** Leaves the key out. */
    @Override
    public String toString() {
        return advertisedHost + ":" + port;
    }
}
