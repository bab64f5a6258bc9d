package reprise.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.yaml.Place;
import reprise.yaml.Problems;
import reprise.yaml.Value;
import reprise.yaml.YamlReader;

/**
 * A campaign file that is written for the user. A mistake in it is reported under the option that
 * it came from.
 */
public final class Draft {
  private static final Pattern PLAIN = Pattern.compile("(?!null$)[\\w./][\\w./=+-]*|-[\\w./=+-]+");

  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

  private final String name;
  private final List<String> lines = new ArrayList<>();
  private final List<String> origins = new ArrayList<>();

  /** It has one experiment, whose keys follow. */
  public Draft(String name, @Nullable String runs) {
    this.name = name;
    line("name: " + quote(name), "the name");
    line("runs: " + quote(requireNonNullElse(runs, "" + CampaignReader.DEFAULT_RUNS)), "--runs");
    line("experiments:", "the experiment");
    line("  - name: " + quote(name), "the experiment");
  }

  /** Null leaves the key out. */
  public void put(String key, @Nullable String value, String origin) {
    if (value != null) {
      putYaml(key, quote(value), origin);
    }
  }

  public void putList(String key, List<String> values, String origin) {
    if (!values.isEmpty()) {
      putYaml(key, values.stream().map(Draft::quote).collect(joining(", ", "[", "]")), origin);
    }
  }

  public void putYaml(String key, String yaml, String origin) {
    line("    " + key + ": " + yaml, origin);
  }

  private void line(String text, String origin) {
    lines.add(text);
    origins.add(origin);
  }

  public static String quote(String text) {
    return PLAIN.matcher(text).matches()
        ? text
        : '"'
            + UNPRINTABLE
                .matcher(text.replace("\\", "\\\\").replace("\"", "\\\""))
                .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)))
            + '"';
  }

  public String text() {
    return String.join("\n", lines) + "\n";
  }

  /** Reads it as if it lay in the current folder. */
  public Campaign read(List<String> settings) throws IOException {
    return read(settings, null);
  }

  public Campaign read(List<String> settings, Campaign.@Nullable Typed typed) throws IOException {
    var problems = new Problems();
    Path file = Path.of(CellIds.safe(name) + ".yaml");
    Value root =
        YamlReader.read(
            text(),
            line -> new Place(origins.get(Math.min(line, origins.size() - 1)), 0),
            problems);
    return CampaignReader.read(
        root,
        new Campaign.Source(file, text().getBytes(UTF_8), settings, Locations.beside(file), typed),
        problems);
  }
}
