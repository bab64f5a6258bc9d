package reprise.parallel;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Remembers the results of work that reads files or runs commands. For one thread. */
public final class Memo<K, V> {
  private final Map<K, V> known = new HashMap<>();

  public V get(K key, Parallel.Work<K, V> work) throws IOException {
    V value = known.get(key);
    if (value == null) {
      value = work.apply(key);
      known.put(key, value);
    }
    return value;
  }
}
