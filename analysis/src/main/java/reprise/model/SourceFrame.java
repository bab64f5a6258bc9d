package reprise.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One level of a call path.
 *
 * @param function empty if no symbol covers the address
 * @param file the source file; without debug information the module, and {@code line} is 0
 * @param module the name of the program or library; empty for a script, or if it is not known
 * @param offset from the function's start, or else the module's, where there is no line
 */
public record SourceFrame(
    String function,
    String file,
    int line,
    long offset,
    @JsonSetter(nulls = Nulls.AS_EMPTY) String module) {
  private static final Pattern WITH_LINE = Pattern.compile("(.*) \\(([^()]+):([0-9]{1,9})\\)");

  public SourceFrame(String function, String file, int line, long offset) {
    this(function, file, line, offset, "");
  }

  SourceFrame in(String modulePath) {
    return new SourceFrame(
        function, file, line, offset, modulePath.substring(modulePath.lastIndexOf('/') + 1));
  }

  /** Without C++ parameters or a compiler's suffix. */
  public String plainFunction() {
    return function.replace("(anonymous namespace)::", "").replaceFirst("[(.].*", "");
  }

  /** A namespace or module may be left out of a function, and the version out of a library. */
  public boolean isNamedBy(String name) {
    return name.equals(function)
        || name.equals(plainFunction())
        || plainFunction().endsWith("::" + name)
        || ("/" + file).endsWith("/" + name)
        || (line > 0 && ("/" + file + ":" + line).endsWith("/" + name))
        || Pattern.compile(Pattern.quote(name) + "((-[0-9.]+)?\\.so)?(\\.[0-9]+)*")
            .matcher(module)
            .matches();
  }

  /** Reads what {@link #inFull} wrote. Other text stays as it is. */
  public static SourceFrame parse(String text) {
    Matcher parts = WITH_LINE.matcher(text);
    return parts.matches()
        ? new SourceFrame(parts.group(1), parts.group(2), Integer.parseInt(parts.group(3)), 0)
        : new SourceFrame(text, "", 0, 0);
  }

  public String fileName() {
    return file.substring(file.lastIndexOf('/') + 1);
  }

  /** For people to read. */
  @Override
  public String toString() {
    return describe(FunctionNames.shorten(function));
  }

  /** With the function's whole signature, which tells it from others of its name. */
  public String inFull() {
    return describe(function);
  }

  private String describe(String function) {
    if (line > 0) {
      return function + " (" + fileName() + ":" + line + ")";
    }
    if (file.isEmpty() && offset == 0) {
      return function;
    }
    String where = "+0x" + Long.toHexString(offset);
    return function.isEmpty() ? fileName() + where : function + where + " (" + fileName() + ")";
  }
}
