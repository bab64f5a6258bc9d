package reprise.secret;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Hides what a campaign's runs were given in confidence, wherever they have printed it. */
public final class Secrets {
  private final List<Mask> masks;
  private final NamedValues named;

  /** {@code folder} is the campaign's. */
  public Secrets(List<Mask> masks, Path folder) {
    this.masks = masks.stream().distinct().toList();
    named = new NamedValues(folder);
  }

  public Secrets and(List<Mask> more) {
    return new Secrets(Stream.concat(masks.stream(), more.stream()).toList(), named.folder());
  }

  /** Writes {@code ${env.NAME}} for each secret, and each value that was given by reference. */
  public String hideInOutput(String text) {
    return hide(text, Stream.concat(named.inCommands(text).stream(), masked(text, mask -> true)));
  }

  /** For what the user has written or a run has measured, which a harmless value may well equal. */
  public String hideInValue(String text) {
    return hide(text, Stream.concat(named.inCommands(text).stream(), masked(text, Mask::isSecret)));
  }

  /** For a whole document, of which only what cannot be chance is changed. */
  public String hideInDocument(String text) {
    return hide(text, masked(text, mask -> mask.isSecret() || mask.length() >= Mask.DISTINCTIVE));
  }

  public Map<String, String> hideInValues(Map<String, String> values) {
    Map<String, String> hidden = new LinkedHashMap<>();
    values.forEach((name, value) -> hidden.put(name, hideInValue(value)));
    return hidden;
  }

  /** The variables whose secrets a file holds. */
  public List<String> variablesIn(String content) {
    return Stream.concat(named.inData(content).stream(), knownIn(content).stream())
        .map(Occurrence::variable)
        .distinct()
        .toList();
  }

  /** Masks for the secrets that a file sets. */
  public List<Mask> masksFor(String content) {
    return named.inData(content).stream()
        .flatMap(found -> Mask.of(found.variable(), found.valueIn(content)).stream())
        .toList();
  }

  /** The secrets that are known from elsewhere, and cannot stand in the text by chance. */
  List<Occurrence> knownIn(String text) {
    return masked(text, mask -> mask.isSecret() && mask.length() >= Mask.DISTINCTIVE).toList();
  }

  NamedValues named() {
    return named;
  }

  private Stream<Occurrence> masked(String text, Predicate<Mask> applies) {
    return masks.stream().filter(applies).flatMap(mask -> mask.findIn(text).stream());
  }

  private static String hide(String text, Stream<Occurrence> found) {
    return Occurrence.replaceAll(text, found.toList(), value -> referenceTo(value.variable()));
  }

  static String referenceTo(String variable) {
    return "${env." + variable + "}";
  }
}
