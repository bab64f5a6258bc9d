package reprise.manifest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.campaign.Campaign;
import reprise.campaign.Draft;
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
 */
public record Origin(
    String campaign,
    String name,
    List<String> settings,
    String folder,
    String home,
    List<File> files) {
  private static final Pattern VARIABLE =
      Pattern.compile("(?s)(\\s*(?:[^=]*\\.)?env(?:\\.(\\w+))?\\s*=)(.*)");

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
    return new Origin(
        copy,
        String.valueOf(campaign.source().file().getFileName()),
        campaign.source().settings(),
        campaign.folder().normalize().toString(),
        requireNonNullElse(System.getenv("HOME"), "/"),
        files);
  }

  /**
   * A variable that was set on the command line may be a secret, so it is left to the environment.
   */
  public List<String> shareableSettings() {
    return settings.stream().map(Origin::withoutSecrets).toList();
  }

  private static String withoutSecrets(String setting) {
    Matcher parts = VARIABLE.matcher(setting);
    if (!parts.matches()) {
      return setting;
    }
    if (parts.group(2) != null) {
      return parts.group(1) + shareable(parts.group(2), parts.group(3));
    }
    var problems = new Problems();
    Fields variables =
        Fields.open(
            YamlReader.readOption(new Place("", 0), parts.group(3), problems), "env", problems);
    return parts.group(1)
        + variables.keys().stream()
            .map(
                name ->
                    name
                        + ": "
                        + Draft.quote(
                            shareable(name, variables.get(name, value -> value).orElse(""))))
            .collect(joining(", ", "{", "}"));
  }

  private static String shareable(String name, String value) {
    return MpiVariables.isShareable(name) ? value : "${env." + name + "}";
  }
}
