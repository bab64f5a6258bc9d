package reprise.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import reprise.files.Bundled;
import reprise.model.MpiFunction.Role;

/** The MPI functions that tracer/functions.def declares. That file explains its columns. */
public final class FunctionTable {
  public static final FunctionTable BUNDLED =
      new FunctionTable(Bundled.text("tracer/functions.def"));

  private final Map<String, MpiFunction> functions = new HashMap<>();
  private final List<String> harmlessNames = new ArrayList<>();

  private FunctionTable(String text) {
    for (String line : text.split("\n", -1)) {
      if (!line.isEmpty() && Character.isLetter(line.charAt(0))) {
        readEntry(line);
      }
    }
  }

  private void readEntry(String line) {
    int opening = line.indexOf('(');
    String content = line.substring(opening + 1);
    String[] columns = content.replace(" ", "").split(",", -1);
    switch (line.substring(0, opening)) {
      case "FUNCTION" ->
          add(columns[0], columns[0], columns[1], Role.valueOf(columns[2]), blocks(columns[3]));
      case "FAMILY" -> {
        for (int form = 0; form < 3; form++) {
          add(columns[form], columns[0], columns[3], Role.valueOf(columns[4]), form == 0);
        }
      }
      case "COUNTED" -> add(columns[0], columns[0], columns[1], Role.OTHER, false);
      case "HARMLESS" ->
          Collections.addAll(harmlessNames, content.substring(0, content.indexOf(')')).split(" "));
      default -> throw new IllegalArgumentException("no such kind of entry: " + line);
    }
  }

  private static boolean blocks(String form) {
    return switch (form) {
      case "BLOCKING" -> true;
      case "IMMEDIATE", "PERSISTENT", "-" -> false;
      default -> throw new IllegalArgumentException("no such form: " + form);
    };
  }

  private void add(String name, String family, String counts, Role role, boolean blocks) {
    var function = new MpiFunction("MPI_" + name, family, role, blocks);
    functions.put(function.name(), function);
    if (counts.equals("ALSO_C")) {
      functions.put(function.name() + "_c", function);
    }
  }

  Optional<MpiFunction> find(String name) {
    return Optional.ofNullable(functions.get(name));
  }

  /** The functions that the tracer's sources have a wrapper for. */
  public Set<String> wrapped() {
    return Collections.unmodifiableSet(functions.keySet());
  }

  /** Tells the functions that need no wrapper. */
  public Predicate<String> harmless() {
    String names = String.join("|", harmlessNames).replace("*", "\\w+");
    return Pattern.compile("MPIX?_(" + names + ")(_c)?")
        .asMatchPredicate()
        .and(name -> !functions.containsKey(name));
  }
}
