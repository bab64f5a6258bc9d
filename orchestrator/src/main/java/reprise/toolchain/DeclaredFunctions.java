package reprise.toolchain;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import reprise.files.Fingerprint;
import reprise.model.FunctionTable;

/** The functions that an MPI's headers declare, which decide what its tracer wraps. */
public final class DeclaredFunctions {
  static final String EXPORTS = "exports.map";
  static final String HEADERS =
      """
      #include <mpi.h>
      #if __has_include(<mpi-ext.h>)
      #include <mpi-ext.h>
      #endif
      """;

  private static final Pattern DECLARATION =
      Pattern.compile("\\b(?:int|double)\\s+(MPIX?_[A-Z][a-z_]\\w*)\\s*\\(");

  private final SortedSet<String> names;

  /** Takes {@link #HEADERS} after the preprocessor. */
  DeclaredFunctions(String headers) {
    names =
        DECLARATION
            .matcher(headers.replaceAll("(?m)^#.*", "").replaceAll("typedef[^;{]*;", ""))
            .results()
            .map(found -> found.group(1))
            .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Changes whenever the same headers and sources would give another tracer. */
  static String version() {
    return Fingerprint.of(DECLARATION);
  }

  /**
   * A program that looks a function up at run time must not find a wrapper where MPI has nothing.
   */
  void writeInto(Path folder) throws IOException {
    FunctionTable table = FunctionTable.BUNDLED;
    List<String> wrapped = names.stream().filter(table.harmless().negate()).toList();
    Files.writeString(
        folder.resolve(EXPORTS),
        // A linker may refuse a plain name that is not defined, but never a pattern.
        wrapped.stream()
            .map(name -> "[M]" + name.substring(1) + "; [P]" + name + ";")
            .collect(joining("\n", "{ global:\n", "\nlocal: *; };\n")));
    Files.writeString(
        folder.resolve("declared.h"),
        String.join(
            "\n",
            "#pragma once",
            "#include <mpi.h>",
            "#define HAS_LARGE_COUNTS " + has("MPI_\\w+_c"),
            "#define HAS_PERSISTENT_COLLECTIVES " + has("MPI_Barrier_init"),
            "#define HAS_SESSIONS " + has("MPI_Session_init"),
            wrapped.stream()
                .filter(name -> !table.wrapped().contains(name))
                .map(name -> " UNKNOWN(" + name + ")")
                .collect(joining("", "#define UNKNOWN_FUNCTIONS", "\n"))));
  }

  private int has(String pattern) {
    return names.stream().anyMatch(Pattern.compile(pattern).asMatchPredicate()) ? 1 : 0;
  }
}
