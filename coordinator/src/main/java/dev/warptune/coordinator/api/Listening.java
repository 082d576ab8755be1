package dev.warptune.coordinator.api;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a coordinator listens.
 *
 * @param port 0 for any that is free
 * @param brokerPort of the embedded broker, for other machines
 * @param host by which other machines reach this one
 */
public record Listening(InetAddress address, int port, int brokerPort, String host) {
    /** By default the broker's port is port + 1, and the host is the address (this machine's, for a wildcard). */
    public static Listening of(String listen, int port, @Nullable Integer brokerPort, @Nullable String advertise) {
        for (int given : List.of(port, Objects.requireNonNullElse(brokerPort, 0))) {
            if (given < 0 || given > 65534) {
                throw Problem.badInput("a port is from 0 to 65534, not " + given);
            }
        }
        if (advertise != null
                && !advertise.matches("[A-Za-z0-9][A-Za-z0-9.-]*|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*")) {
            throw Problem.badInput("--advertise takes a host's name or address, with no port, not '" + advertise + "'");
        }
        try {
            InetAddress address = InetAddress.getByName(listen);
            String host = advertise != null
                    ? advertise
                    : (address.isAnyLocalAddress() ? ownAddress() : address).getHostAddress();
            int broker = brokerPort != null ? brokerPort : port == 0 ? 0 : port + 1;
            return new Listening(address, port, broker == 0 ? freePort() : broker, host);
        } catch (IOException e) {
            throw Problem.badInput("cannot listen on '" + listen + "': " + Problem.rootCause(e));
        }
    }

    public boolean beyondLoopback() {
        return !address.isLoopbackAddress();
    }

    /** The URL for commands on this machine, where the advertised name may not be reachable. */
    String localUrl(int boundPort) {
        return url(
                (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress(), boundPort);
    }

    String url(int boundPort) {
        return url(host, boundPort);
    }

    private String url(String name, int boundPort) {
        return (beyondLoopback() ? "https://" : "http://") + (name.contains(":") ? "[" + name + "]" : name) + ":"
                + boundPort;
    }

    /** Physical interfaces are numbered before the bridges and tunnels that software adds. */
    private static InetAddress ownAddress() throws IOException {
        return NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                .flatMap(NetworkInterface::inetAddresses)
                .filter(own -> own instanceof Inet4Address && !own.isLoopbackAddress() && !own.isLinkLocalAddress())
                .findFirst()
                .orElse(InetAddress.getLoopbackAddress());
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
