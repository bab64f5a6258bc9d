package reprise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import reprise.campaign.Campaign;
import reprise.campaign.CampaignReader;
import reprise.campaign.Locations;
import reprise.files.Bundled;

/** The campaigns of {@code campaigns/published}, which travel in the jar. */
final class PublishedCampaigns {
  private static final Pattern ENTRY = Pattern.compile("reprise/published/(.+)\\.yaml");

  private PublishedCampaigns() {}

  static List<String> names() throws IOException {
    try (var jar = new ZipFile(Main.jar().toFile())) {
      return jar.stream()
          .map(entry -> ENTRY.matcher(entry.getName()))
          .filter(Matcher::matches)
          .map(entry -> entry.group(1))
          .sorted()
          .toList();
    }
  }

  /** The file's first line, which is a comment. */
  static String summary(String name) {
    return text(name).lines().findFirst().orElse("").replaceFirst("^# ", "");
  }

  static Campaign read(String name, List<String> settings) throws IOException {
    Path file = Path.of(name + ".yaml");
    return CampaignReader.read(
        new Campaign.Source(file, text(name).getBytes(UTF_8), settings, Locations.beside(file)));
  }

  private static String text(String name) {
    return Bundled.text("published/" + name + ".yaml");
  }
}
