package reprise.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A YAML value with its place. Scalars stay text until the field that holds them gives a type. */
public sealed interface Value {
  Place place();

  /** The same list or mapping with each child replaced. The items of a list have an empty key. */
  default Value mapChildren(BiFunction<String, Value, Value> replacement) {
    if (this instanceof Sequence sequence) {
      return new Sequence(
          sequence.items().stream().map(item -> replacement.apply("", item)).toList(), place());
    }
    if (this instanceof Mapping mapping) {
      Map<String, Entry> entries = new LinkedHashMap<>(mapping.entries());
      entries.replaceAll(
          (key, entry) -> new Entry(entry.keyPlace(), replacement.apply(key, entry.value())));
      return new Mapping(entries, place());
    }
    return this;
  }

  /** Text as it was typed. */
  record Scalar(String text, boolean isQuoted, Place place) implements Value {}

  /** A list. */
  record Sequence(List<Value> items, Place place) implements Value {}

  /** Keys in the order of the file. */
  record Mapping(Map<String, Entry> entries, Place place) implements Value {
    public Mapping with(String key, Value value) {
      Map<String, Entry> changed = new LinkedHashMap<>(entries);
      changed.put(key, new Entry(value.place(), value));
      return new Mapping(changed, place);
    }

    public @Nullable Value get(String key) {
      Entry entry = entries.get(key);
      return entry == null ? null : entry.value();
    }
  }

  /** A mapping's value, with the place of its key. */
  record Entry(Place keyPlace, Value value) {}
}
