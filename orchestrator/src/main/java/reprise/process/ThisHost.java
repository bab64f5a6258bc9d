package reprise.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Linux says of the machine and of this process. */
public final class ThisHost {
  public static final String NAME = text("/proc/sys/kernel/hostname").strip();

  private ThisHost() {}

  /** The value on the first line of a kernel's file whose name matches; empty if none does. */
  public static String field(String file, String namePattern) {
    Matcher line =
        Pattern.compile("(?mi)^(?:" + namePattern + ")(?:\\s*:| (?=[0-9]))(.*)")
            .matcher(text(file));
    return line.find() ? line.group(1).strip() : "";
  }

  /** Empty where the kernel has no such file. */
  public static String text(String file) {
    try (var in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }
}
