package reprise.manifest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.campaign.Campaign;
import reprise.campaign.Draft;
import reprise.campaign.Locations;
import reprise.secret.SecretRemover;
import reprise.secret.Secrets;
import reprise.yaml.Fields;
import reprise.yaml.Place;
import reprise.yaml.Problems;
import reprise.yaml.YamlReader;

/**
 * Where a launch's campaign and files came from, which an archive needs.
 *
 * @param campaign the stored copy of the campaign file
 * @param name what that file was called
 * @param settings the {@code --set} options
 * @param folder where relative paths started
 * @param packedFiles for a reproduction, where the archive's files lie under their absolute paths
 */
public record Origin(
    String campaign,
    String name,
    List<String> settings,
    String folder,
    String home,
    List<File> files,
    String packedFiles) {
  private static final Pattern VARIABLE =
      Pattern.compile("(?s)(\\s*(?:[^=]*\\.)?env(?:\\.(\\w+))?\\s*=)(.*)");

  public Origin {
    // Format 1 has none.
    packedFiles = requireNonNullElse(packedFiles, "");
  }

  /**
   * An input, or a program of the user's.
   *
   * @param copy in the results directory; empty for one that is used in place
   */
  public record File(String path, String copy, String digest) {
    /** A folder's digest. */
    public static final String FOLDER = "folder";
  }

  public static Origin of(Campaign campaign, String copy, List<File> files) {
    Locations.Packed packed = campaign.source().locations().packed();
    return new Origin(
        copy,
        String.valueOf(campaign.source().file().getFileName()),
        campaign.source().settings(),
        campaign.folder().normalize().toString(),
        requireNonNullElse(System.getenv("HOME"), "/"),
        files,
        packed == null ? "" : packed.outside().toString());
  }

  Origin withSetting(String setting) {
    List<String> more = Stream.concat(settings.stream(), Stream.of(setting)).toList();
    return new Origin(campaign, name, more, folder, home, files, packedFiles);
  }

  /** The settings without their secrets. */
  public List<String> shareableSettings() {
    return shareableSettings(new SecretRemover(new Secrets(List.of(), Path.of(folder))));
  }

  /** Any variable that was set on the command line may be a secret. */
  public List<String> shareableSettings(SecretRemover remover) {
    return settings.stream().map(Origin::byReference).map(remover::fromSetting).toList();
  }

  /** The values of the variables that {@link #shareableSettings} leaves to the environment. */
  public Map<String, String> privateVariables() {
    Map<String, String> variables = variablesSetBy(settings);
    variables.keySet().removeIf(MpiVariables::isShareable);
    return variables;
  }

  public static Map<String, String> variablesSetBy(List<String> settings) {
    Map<String, String> variables = new TreeMap<>();
    settings.forEach(setting -> variables.putAll(variablesSetBy(setting)));
    return variables;
  }

  private static Map<String, String> variablesSetBy(String setting) {
    Matcher parts = VARIABLE.matcher(setting);
    if (!parts.matches()) {
      return Map.of();
    }
    if (parts.group(2) != null) {
      return Map.of(parts.group(2), parts.group(3));
    }
    var problems = new Problems();
    Fields fields =
        Fields.open(
            YamlReader.readOption(new Place("", 0), parts.group(3), problems), "env", problems);
    Map<String, String> variables = new LinkedHashMap<>();
    fields.keys().forEach(name -> variables.put(name, fields.get(name, value -> value).orElse("")));
    return variables;
  }

  private static String byReference(String setting) {
    Matcher parts = VARIABLE.matcher(setting);
    if (!parts.matches()) {
      return setting;
    }
    if (parts.group(2) != null) {
      return parts.group(1) + shareable(parts.group(2), parts.group(3));
    }
    return parts.group(1)
        + variablesSetBy(setting).entrySet().stream()
            .map(
                variable ->
                    variable.getKey()
                        + ": "
                        + Draft.quote(shareable(variable.getKey(), variable.getValue())))
            .collect(joining(", ", "{", "}"));
  }

  private static String shareable(String name, String value) {
    return MpiVariables.isShareable(name) ? value : "${env." + name + "}";
  }
}
