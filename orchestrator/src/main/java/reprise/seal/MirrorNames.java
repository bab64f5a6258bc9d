package reprise.seal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How the record names the paths of the mirror: from the campaign's folder, as the run asked. */
final class MirrorNames {
  private final RunPlaces places;

  /** Of the user's links that the run has met, by their paths in the mirror. */
  private final Map<String, String> targets = new LinkedHashMap<>();

  MirrorNames(Usage usage) {
    places = usage.places;
    for (PathUse use : usage.uses()) {
      if (use.metOriginal(Note.Kind.LINK) && places.isMirrored(use.path)) {
        String original = places.originalOf(use.path);
        String target = Names.linkText(original) == null ? null : Names.real(original);
        // A link to a folder above itself would give everything a second name.
        if (target != null
            && Names.isUnder(original, places.folder())
            && !Names.isUnder(original, target)
            && !target.equals("/")) {
          targets.put(use.path, target);
        }
      }
    }
  }

  String relative(String mirrored) {
    String path = mirrored.substring(places.mirror().length());
    String start = places.folder();
    var name = new StringBuilder();
    for (; !Names.isUnder(path, start); start = Names.folderOf(start)) {
      name.append("../");
    }
    return name.append(path.equals(start) ? "." : path.substring(start.length() + 1)).toString();
  }

  /**
   * What the run has reached through a link is named through that, so that it is found again when
   * the project has moved, or is unpacked from an archive.
   */
  List<String> all(String mirrored) {
    String original = places.originalOf(mirrored);
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, String> link : targets.entrySet()) {
      if (Names.isUnder(original, link.getValue())) {
        names.add(relative(link.getKey()) + original.substring(link.getValue().length()));
      }
    }
    if (names.isEmpty() || Names.isUnder(original, places.folder())) {
      names.add(relative(mirrored));
    }
    return names;
  }
}
