package dev.warptune.coordinator.broker;

/**
 * The broker's listener for other machines, always with TLS.
 *
 * @param advertisedHost the name or address by which workers reach this machine
 */
public record PublicListener(
        String bindHost, int port, String advertisedHost, String certificatePem, String privateKeyPem) {
    /** Omits the private key. */
    @Override
    public String toString() {
        return advertisedHost + ":" + port;
    }
}
