package reprise.origin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.factor.Aspect;
import reprise.files.TextFiles;
import reprise.model.CallSite;

/**
 * What a follow-up run has noted of the calls that it varied. docs/formats.md describes the file.
 *
 * @param aspects those that it varied at all of their calls
 * @param bounds no thread made as many calls of an aspect
 * @param firstCalls the first that each thread varied
 */
public record VariedCalls(
    List<Aspect> aspects, Map<Aspect, Long> bounds, List<NotedCall> firstCalls) {
  public static final VariedCalls NONE = new VariedCalls(List.of(), Map.of(), List.of());

  private static final String FILE = "calls.txt";
  private static final Pattern OF_ASPECT =
      Pattern.compile("(varied|count|call) (\\w+) (\\d{1,18})");
  private static final Pattern FRAME = Pattern.compile("(frame|program) (.*) (\\p{XDigit}{16})");
  private static final Pattern PYTHON = Pattern.compile("  File \"(.*)\", line (\\d{1,9}) in (.*)");

  /** Takes the lines that the run was given, and the notes of its threads. */
  public static void write(Path run, List<String> selections, Collection<String> notes)
      throws IOException {
    var text = new StringBuilder();
    selections.forEach(line -> text.append("varied ").append(line).append('\n'));
    notes.forEach(note -> text.append(note).append('\n'));
    Files.writeString(run.resolve(FILE), text);
  }

  public static VariedCalls read(Path run) throws IOException {
    if (!Files.exists(run.resolve(FILE))) {
      return NONE;
    }
    var found = new VariedCalls(new ArrayList<>(), new EnumMap<>(Aspect.class), new ArrayList<>());
    TextFiles.read(run.resolve(FILE)).lines().forEach(found::add);
    return found;
  }

  private void add(String line) {
    Matcher head = OF_ASPECT.matcher(line);
    if (head.matches()) {
      aspectNamed(head.group(2))
          .ifPresent(aspect -> add(head.group(1), aspect, Long.parseLong(head.group(3))));
    } else if (!firstCalls.isEmpty()) {
      addToPath(line, firstCalls.get(firstCalls.size() - 1));
    }
  }

  private static Optional<Aspect> aspectNamed(String name) {
    return Arrays.stream(Aspect.values()).filter(aspect -> aspect.name().equals(name)).findAny();
  }

  /** Only the calls whose numbers are powers of two are counted. */
  private void add(String kind, Aspect aspect, long number) {
    switch (kind) {
      case "count" -> bounds.merge(aspect, Math.max(1, 2 * number), Math::max);
      case "call" -> firstCalls.add(new NotedCall(aspect));
      default -> {
        if (number == 0) {
          aspects.add(aspect);
        }
      }
    }
  }

  private static void addToPath(String line, NotedCall call) {
    Matcher frame = FRAME.matcher(line);
    Matcher python = PYTHON.matcher(line);
    if (frame.matches()) {
      var at = new CallSite.Address(frame.group(2), Long.parseUnsignedLong(frame.group(3), 16));
      call.frames.add(at);
      call.program = frame.group(1).equals("program") ? at.module() : call.program;
    } else if (python.matches()) {
      call.pythonLines.add(
          new CallSite.Line(python.group(1), python.group(3), Integer.parseInt(python.group(2))));
    }
    call.isInPython |= line.equals("python");
  }

  public List<CallSite.Address> addresses() {
    return firstCalls.stream().flatMap(call -> call.frames.stream()).distinct().toList();
  }
}
