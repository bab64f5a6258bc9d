package reprise.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.files.TextFiles;

/** Functions, files and lines for a trace's addresses, as the runner stored them beside it. */
public final class Symbols {
  public static final String FILE = "symbols.txt";

  private static final Pattern ADDRESS = Pattern.compile("0x(\\p{XDigit}{1,16})");
  private static final Pattern LINE =
      Pattern.compile("(.+?):([0-9]{1,9})(:[0-9]+)?( \\(discriminator [0-9]+\\))?");
  private static final Pattern SYMBOL =
      Pattern.compile("(\\p{XDigit}{1,16}) (?:@|(\\p{XDigit}{1,16}) . (.*))");
  private static final Pattern MPI_BINDING =
      Pattern.compile(
          "lib(mpi|mpich)(fort|cxx|f90)?(_\\w+)?\\.so.*|MPI(\\.\\w+)?\\.(cpython|abi3|pypy).*\\.so");

  /**
   * The libraries that start main and threads. Their functions have names only on some machines.
   */
  private static final Pattern RUNTIME =
      Pattern.compile("lib(c|pthread|stdc\\+\\+|gomp|i?omp5?)(-[0-9.]+)?\\.so.*");

  /** Tools' wrappers, and those of libraries, such as hypre_MPI_Iprobe, decide nothing. */
  private static final Pattern PASSES_CALL_ON =
      Pattern.compile("(\\w*_)?P?MPI_[A-Z][a-z]\\w*|MPI::.*");

  /** Innermost first, since one address stands for several frames where calls were inlined. */
  private final Map<CallSite.Address, List<SourceFrame>> frames = new HashMap<>();

  private final Map<CallSite, List<SourceFrame>> paths = new HashMap<>();

  private Symbols() {}

  /** Reads the file in a run's folder; without one, addresses stay addresses. */
  public static Symbols of(Path runFolder) throws IOException {
    Path file = runFolder.resolve(FILE);
    var symbols = new Symbols();
    String[] parts = (Files.exists(file) ? TextFiles.read(file) : "").split("\0", -1);
    for (int i = 0; i + 2 < parts.length; i += 3) {
      symbols.readSymbols(parts[i], parts[i + 2]);
      symbols.readLines(parts[i], parts[i + 1]);
    }
    return symbols;
  }

  /** Lines of {@code nm -S}, each followed by the addresses that lie at or after it. */
  private void readSymbols(String module, String listing) {
    long start = 0;
    long size = 0;
    String name = "";
    for (Matcher line : listing.lines().map(SYMBOL::matcher).filter(Matcher::matches).toList()) {
      long address = Long.parseUnsignedLong(line.group(1), 16);
      if (line.group(2) != null) {
        start = address;
        size = Long.parseUnsignedLong(line.group(2), 16);
        name = line.group(3).replaceFirst("@.*", "");
      } else if (address - start < size) {
        frames.put(
            new CallSite.Address(module, address),
            List.of(new SourceFrame(readable(name, ""), module, 0, address - start)));
      }
    }
  }

  /**
   * The output of {@code addr2line -C -f -i -a}: an address, then a function and a place for each
   * frame.
   */
  private void readLines(String module, String listing) {
    Map<CallSite.Address, List<SourceFrame>> found = new HashMap<>();
    long address = 0;
    for (Iterator<String> lines = listing.lines().iterator(); lines.hasNext(); ) {
      String first = lines.next();
      Matcher heading = ADDRESS.matcher(first);
      if (heading.matches()) {
        address = Long.parseUnsignedLong(heading.group(1), 16);
        continue;
      }
      Matcher place = LINE.matcher(lines.hasNext() ? lines.next() : "");
      if (place.matches() && !place.group(2).equals("0")) {
        String function = readable(first.replaceFirst(" inlined at .*", ""), place.group(1));
        found
            .computeIfAbsent(new CallSite.Address(module, address), unused -> new ArrayList<>())
            .add(new SourceFrame(function, place.group(1), Integer.parseInt(place.group(2)), 0));
      }
    }
    frames.putAll(found);
  }

  /** binutils demangles C++, but not Fortran. */
  private static String readable(String symbol, String file) {
    String name = symbol.replaceFirst("^__(\\w+)_MOD_(\\w+)", "$1::$2");
    return file.matches("(?i).*\\.f(or|[0-9]{2})?") && !name.endsWith("__")
        ? name.replaceFirst("_$", "")
        : name;
  }

  /**
   * The program's own path to a call, without MPI's bindings, tools' wrappers and what starts main
   * or a thread.
   */
  public List<SourceFrame> pathOf(CallSite site) {
    return paths.computeIfAbsent(site, this::resolve);
  }

  private List<SourceFrame> resolve(CallSite site) {
    List<SourceFrame> path =
        site.frames().stream()
            .dropWhile(Symbols::isInBinding)
            .flatMap(frame -> linesOf(frame).stream())
            .dropWhile(frame -> PASSES_CALL_ON.matcher(frame.function()).matches())
            // A stripped program has no main to end at.
            .takeWhile(frame -> !frame.function().startsWith("__libc_start"))
            .toList();
    int main =
        site.frames().stream().anyMatch(CallSite.Line.class::isInstance)
            ? -1
            : path.stream().map(SourceFrame::function).toList().lastIndexOf("main");
    return main < 0 ? withoutRuntime(path) : path.subList(0, main + 1);
  }

  private static List<SourceFrame> withoutRuntime(List<SourceFrame> path) {
    int end = path.size();
    while (end > 1 && RUNTIME.matcher(path.get(end - 1).module()).matches()) {
      end--;
    }
    return path.subList(0, end);
  }

  private static boolean isInBinding(CallSite.Frame frame) {
    return frame instanceof CallSite.Address at
        && MPI_BINDING.matcher(at.module().substring(at.module().lastIndexOf('/') + 1)).matches();
  }

  private List<SourceFrame> linesOf(CallSite.Frame frame) {
    if (frame instanceof CallSite.Line named) {
      return List.of(new SourceFrame(named.function(), named.file(), named.line(), 0));
    }
    var at = (CallSite.Address) frame;
    return frames
        .getOrDefault(at, List.of(new SourceFrame("", at.module(), 0, at.address())))
        .stream()
        .map(line -> line.in(at.module()))
        .toList();
  }

  /** Whether Caliper made the call for itself, as it does to gather its report. */
  public boolean isProfilersOwn(CallSite site) {
    return pathOf(site).stream().anyMatch(frame -> frame.function().startsWith("cali::"));
  }
}
