package dev.warptune.worker.process;

import com.sun.jna.Native;
import com.sun.jna.Platform;

/** The system calls that Java has no API for. The constants are Linux's. */
final class Libc {
    static final int SIGKILL = 9;
    static final int O_RDONLY = 0;
    static final int RLIMIT_CORE = 4;

    static {
        Native.register(Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    static native int getpid();

    static native void _exit(int status);

    static native int setpgid(int pid, int group);

    static native int kill(int pid, int signal);

    static native int open(String path, int flags);

    static native int dup(int descriptor);

    static native int dup2(int descriptor, int onto);

    static native int setrlimit(int resource, long[] softAndHard);

    static native int nice(int increment);

    static native int chdir(String folder);
}
