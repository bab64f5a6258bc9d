package reprise.yaml;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import reprise.files.BadInputException;
import reprise.text.Spelling;

/** A mapping whose values are typed as they are asked for. What is wrong goes to the problems. */
public final class Fields {
  private final Value.Mapping mapping;
  private final Problems problems;

  private Fields(Value.Mapping mapping, Problems problems) {
    this.mapping = mapping;
    this.problems = problems;
  }

  /** A mapping whose keys the user chooses. */
  public static Fields open(Value value, String subject, Problems problems) {
    if (value instanceof Value.Mapping mapping) {
      return new Fields(mapping, problems);
    }
    if (!isBlank(value)) {
      problems.add(
          value.place(),
          subject + " must be a mapping, written as 'key: value' with a space after the colon");
    }
    return new Fields(new Value.Mapping(Map.of(), value.place()), problems);
  }

  /** A mapping with fixed keys. {@code hints} explains keys that belong elsewhere. */
  public static Fields of(
      Value value,
      String subject,
      List<String> keys,
      Map<String, String> hints,
      Problems problems) {
    Fields fields = open(value, subject, problems);
    for (String key : fields.keys()) {
      if (!keys.contains(key)) {
        problems.add(
            fields.placeOf(key),
            hints.containsKey(key)
                ? "'" + key + "' " + hints.get(key)
                : "unknown key '" + key + "' in " + subject + Spelling.advice(key, keys));
      }
    }
    return fields;
  }

  /** A list's items. One value alone is a list of one. */
  public static List<Value> items(Value value) {
    return value instanceof Value.Sequence sequence ? sequence.items() : List.of(value);
  }

  private static boolean isBlank(Value value) {
    return value instanceof Value.Scalar scalar && !scalar.isQuoted() && scalar.text().isEmpty();
  }

  public Problems problems() {
    return problems;
  }

  public Set<String> keys() {
    return mapping.entries().keySet();
  }

  public boolean has(String key) {
    return keys().contains(key);
  }

  /** The key's place, or the mapping's if it is absent. */
  public Place placeOf(String key) {
    Value.Entry entry = mapping.entries().get(key);
    return entry == null ? mapping.place() : entry.keyPlace();
  }

  public void refuse(String key, String cause) {
    problems.add(placeOf(key), cause);
  }

  public Optional<Value> value(String key) {
    return Optional.ofNullable(mapping.get(key));
  }

  /** The mapping under a key, or an empty one. */
  public Value section(String key) {
    return value(key).orElse(new Value.Mapping(Map.of(), mapping.place()));
  }

  public <T> Optional<T> get(String key, Function<String, T> type) {
    return value(key).flatMap(value -> typed(key, value, type));
  }

  public <T> List<T> list(String key, Function<String, T> type) {
    return value(key).map(Fields::items).orElse(List.of()).stream()
        .flatMap(item -> typed(key, item, type).stream())
        .toList();
  }

  /** A command: a list of words, or one string that is split as a shell would. */
  public <T> List<T> words(String key, Function<String, T> type) {
    if (mapping.get(key) instanceof Value.Scalar) {
      return get(
              key,
              line ->
                  CommandWords.split(line).stream().map(CommandWords.Word::text).map(type).toList())
          .orElse(List.of());
    }
    return list(key, type);
  }

  /**
   * A command in which an unquoted pattern stands for the files that it matches from {@code
   * folder}. {@code literal} makes a word of such a file's name.
   */
  public <T> List<T> wordsWithGlobs(
      String key, Path folder, Function<String, T> type, Function<String, T> literal) {
    Function<CommandWords.Word, List<T>> expand =
        word -> {
          if (word.isGlob() && word.text().contains("${") && word.text().contains("*")) {
            throw new BadInputException(
                "'"
                    + word.text()
                    + "' has both a variable and a *; use 'script' for that, or quote it to pass"
                    + " the * on");
          }
          List<String> files = word.isGlob() ? Globs.matches(folder, word.text()) : List.of();
          return files.isEmpty()
              ? List.of(type.apply(word.text()))
              : files.stream().map(literal).toList();
        };
    if (mapping.get(key) instanceof Value.Scalar) {
      return get(
              key,
              line -> CommandWords.split(line).stream().map(expand).flatMap(List::stream).toList())
          .orElse(List.of());
    }
    return value(key).map(Fields::items).orElse(List.of()).stream()
        .flatMap(
            item -> typed(key, item, text -> expand.apply(listedWord(item, text, folder))).stream())
        .flatMap(List::stream)
        .toList();
  }

  /** YAML itself demands quotes around a leading star, so there they do not say what is meant. */
  private static CommandWords.Word listedWord(Value item, String text, Path folder) {
    boolean isQuoted = item instanceof Value.Scalar scalar && scalar.isQuoted();
    if (isQuoted && text.matches("\\*\\S+") && !Globs.matches(folder, text).isEmpty()) {
      throw new BadInputException(
          "does "
              + text
              + " mean the files that match, or that text? Write the command as one string, with "
              + text
              + " for the files or '"
              + text
              + "' for the text");
    }
    return new CommandWords.Word(text, !isQuoted && text.chars().anyMatch(Globs::isWildcard));
  }

  /** A command whose program, if it is a relative path, starts at {@code folder}. */
  public <T> List<T> typedCommand(String key, Path folder, Function<String, T> type) {
    List<String> words = new ArrayList<>(words(key, word -> word));
    if (words.isEmpty() && has(key)) {
      refuse(key, key + " needs a command");
    } else if (!words.isEmpty() && words.get(0).contains("/") && !words.get(0).startsWith("${")) {
      words.set(0, Scalars.path(folder, words.get(0)).toString());
    }
    return words.stream()
        .flatMap(word -> problems.attempt(placeOf(key), () -> type.apply(word)).stream())
        .toList();
  }

  public <T> Optional<T> typed(String key, Value value, Function<String, T> type) {
    if (isBlank(value)) {
      problems.add(value.place(), key + " has no value");
    } else if (value instanceof Value.Scalar scalar) {
      try {
        return Optional.of(type.apply(scalar.text()));
      } catch (BadInputException e) {
        problems.add(value.place(), key + ": " + e.getMessage());
      }
    } else {
      problems.add(
          value.place(),
          key
              + " takes a single value here, not a "
              + (value instanceof Value.Sequence ? "list" : "mapping; quote text that holds ': '"));
    }
    return Optional.empty();
  }
}
