package dev.warptune.common.problem;

import dev.warptune.common.Internal;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.regex.Pattern;

/** Describes a failed read or write to a user. Java gives some causes only as the name of an exception class. */
@Internal
public final class FileFailure {
    private static final Pattern NO_ROOM =
            Pattern.compile("No space left on device|Disk quota exceeded|File too large");

    private FileFailure() {}

    public static String words(IOException failure) {
        String message = Problem.rootCause(failure);
        if (failure instanceof NoSuchFileException) {
            return message + ": there is no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            return message + ": permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return message + " is in the way";
        } else if (failure instanceof NotDirectoryException) {
            return message + " is not a folder";
        }
        return withAdvice(message);
    }

    /** Adds what to do, if the system's message says that there is no room. */
    public static String withAdvice(String message) {
        return NO_ROOM.matcher(message).find()
                ? message + ". The disk is full: make room and run the same command again. What was stored is safe."
                : message;
    }
}
