package reprise.trace;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One level of a call path.
 *
 * @param function empty if no symbol covers the address
 * @param file the source file; without debug information the module, and {@code line} is 0
 * @param offset from the function's start, or else the module's, where there is no line
 */
public record SourceFrame(String function, String file, int line, long offset) {
  private static final Pattern WITH_LINE = Pattern.compile("(.*) \\(([^()]+):([0-9]{1,9})\\)");

  /** Reads what {@link #toString} wrote. Other text stays as it is. */
  public static SourceFrame parse(String text) {
    Matcher parts = WITH_LINE.matcher(text);
    return parts.matches()
        ? new SourceFrame(parts.group(1), parts.group(2), Integer.parseInt(parts.group(3)), 0)
        : new SourceFrame(text, "", 0, 0);
  }

  public String fileName() {
    return file.substring(file.lastIndexOf('/') + 1);
  }

  @Override
  public String toString() {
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
