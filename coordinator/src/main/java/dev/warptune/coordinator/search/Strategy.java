package dev.warptune.coordinator.search;

import java.util.List;
import java.util.OptionalDouble;

/**
 * Proposes variants, by their index in the space, and receives results in any order. It owns no loop and does no I/O. A
 * campaign that resumes makes its strategy anew and tells it every stored result.
 */
public interface Strategy {
    /** Returns at most {@code most} variants, none proposed before. May be empty while results are pending. */
    List<Long> ask(int most);

    /**
     * @param index not always one that was asked for
     * @param cost lower is better; empty when the variant failed
     */
    void tell(long index, OptionalDouble cost);

    /** Whether the strategy has nothing more to propose. */
    boolean exhausted();

    /** Whether its next proposals depend on results, so that it should not be asked far ahead of them. */
    default boolean learns() {
        return false;
    }

    /** Called at most once, before the first {@link #ask}. */
    default void startFrom(List<Experience> others) {}
}
