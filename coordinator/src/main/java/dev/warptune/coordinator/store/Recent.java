package dev.warptune.coordinator.store;

import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Values that are dear to work out. It keeps those last used, and gives them up when memory runs short. */
public final class Recent<K, V> {
    private final int most;
    private final Map<K, AtomicReference<SoftReference<V>>> slots = new LinkedHashMap<>(16, 0.75f, true);

    public Recent(int most) {
        this.most = most;
    }

    /** Takes its slot before it works, so a value that {@link #forget} overtakes is never served again. */
    public V get(K key, Supplier<V> work) {
        AtomicReference<SoftReference<V>> slot = slot(key);
        SoftReference<V> kept = slot.get();
        V value = kept == null ? null : kept.get();
        if (value == null) {
            value = work.get();
            slot.set(new SoftReference<>(value));
        }
        return value;
    }

    synchronized void forget(K key) {
        slots.remove(key);
    }

    synchronized void clear() {
        slots.clear();
    }

    private synchronized AtomicReference<SoftReference<V>> slot(K key) {
        AtomicReference<SoftReference<V>> slot = slots.computeIfAbsent(key, absent -> new AtomicReference<>());
        if (slots.size() > most) {
            slots.remove(slots.keySet().iterator().next());
        }
        return slot;
    }
}
