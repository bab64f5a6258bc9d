package reprise.toolchain;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import reprise.files.Fingerprint;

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

  private static final String COLLECTIVES =
      "(Barrier|Bcast|(Gather|Scatter|Allgather)v?|Alltoall[vw]?|Reduce(_scatter(_block)?)?|Allreduce|Scan|Exscan|Neighbor_(allgatherv?|alltoall[vw]?))";

  /** Those that the tracer's sources have a wrapper for. */
  private static final Pattern WRAPPED =
      Pattern.compile(
          "MPI_("
              + String.join(
                  "|",
                  "Init(_thread)?|Finalize|Abort|Wtime|Session_(init|finalize)",
                  "(?i:I?[bsr]?send(_init)?|I?m?(recv|probe)|Recv_init|I?sendrecv(_replace)?|P(send|recv)_init)",
                  "Start(all)?|(Wait|Test)(all|any|some)?|Cancel|Request_(free|get_status(_all|_any|_some)?)",
                  "(?i:I?" + COLLECTIVES + "(_init)?)",
                  "Comm_(i?dup(_with_info)?|split(_type)?|create(_group|_from_group)?|free|disconnect|spawn(_multiple)?|accept|connect|join)",
                  "Intercomm_(create(_from_groups)?|merge)|Cart_(create|sub)|Graph_create|Dist_graph_create(_adjacent)?",
                  "Win_(create(_dynamic)?|allocate(_shared)?|fence|post|start|complete|wait|test|(un)?lock(_all)?|flush(_local)?(_all)?)",
                  "(?i:R?(put|get|accumulate|get_accumulate))|Fetch_and_op|Compare_and_swap",
                  "File_i?(read|write)_shared")
              + ")(_c)?");

  /** Those that move no message whose order or content could differ unseen. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "MPIX?_("
              + String.join(
                  "|",
                  "(Type|T|Info|Group|File|Abi|Op|Status|Errhandler|Error|Attr|Keyval|Aint|Pack|Unpack|Grequest|Async|Query|GPU|Add_error|Remove_error|Delete_error|Get)_\\w+",
                  "\\w+_(c2f|f2c|toint|fromint|errhandler(_x)?|keyval|attr|name|info|buffer)",
                  "Pack|Unpack|Address|Alloc_mem|Free_mem|Buffer_\\w+|Dims_create|Topo_test|Test_cancelled|Reduce_local|Register_datarep",
                  "Initialized|Finalized|Is_thread_main|Wtick|Pcontrol|(Open|Close)_port|Pready(_list|_range)?|DUP_FN|Dup_fn",
                  "Cart_(coords|get|map|rank|shift)|Cartdim_get|Graph_(get|map|neighbors(_count)?)|Graphdims_get|Dist_graph_neighbors(_count)?",
                  "Comm_(compare|get_parent|group|rank|size|remote_(group|size)|test_inter)|Session_get_\\w+",
                  "Win_(attach|detach|free|get_group|shared_query|sync)")
              + ")(_c)?");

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

  /** Changes whenever the same headers would give another tracer. */
  static String version() {
    return Fingerprint.of(WRAPPED, HARMLESS, DECLARATION);
  }

  public static boolean isHarmless(String function) {
    return HARMLESS.matcher(function).matches() && !WRAPPED.matcher(function).matches();
  }

  /**
   * A program that looks a function up at run time must not find a wrapper where MPI has nothing.
   */
  void writeInto(Path folder) throws IOException {
    Files.writeString(
        folder.resolve(EXPORTS),
        // A linker may refuse a plain name that is not defined, but never a pattern.
        names.stream()
            .filter(name -> !isHarmless(name))
            .map(name -> "[M]" + name.substring(1) + "; [P]" + name + ";")
            .collect(joining("\n", "{ global:\n", "\nlocal: *; };\n")));
    Files.writeString(
        folder.resolve("declared.h"),
        String.join(
            "\n",
            "#pragma once",
            "#include <mpi.h>",
            "#define HAS_LARGE_COUNTS " + has("MPI_\\w+_c"),
            "#define HAS_PERSISTENT_COLLECTIVES " + has("MPI_" + COLLECTIVES + "_init"),
            "#define HAS_SESSIONS " + has("MPI_Session_init"),
            names.stream()
                .filter(name -> !isHarmless(name) && !WRAPPED.matcher(name).matches())
                .map(name -> " UNKNOWN(" + name + ")")
                .collect(joining("", "#define UNKNOWN_FUNCTIONS", "\n"))));
  }

  private int has(String pattern) {
    return names.stream().anyMatch(Pattern.compile(pattern).asMatchPredicate()) ? 1 : 0;
  }
}
