package reprise.secret;

import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from the name of a variable, an option or a key whether its value may be a secret. */
public final class SecretNames {
  private static final Pattern SUGGESTS_SECRET =
      Pattern.compile(
          "(.*_)?(SECRETS?|PASSW(OR)?D|PASSPHRASE|CREDENTIALS?)(_(?!FILE|PATH|DIR).*)?"
              + "|(.*(TOKEN|SECRET|PASSW(OR)?D|APIKEY)|(.*_)?(KEY|PASS|AUTH|AUTHORIZATION|COOKIE|PAT)|.+_PWD)(_?[0-9]+)?");

  /** What no program calls its ordinary data. */
  private static final Pattern PLAINLY_SECRET =
      Pattern.compile(
          ".*(SECRET|PASSW(OR)?D|PASSPHRASE|(API|ACCESS|AUTH|PRIVATE|LICEN[CS]E)_?(KEY|TOKEN)).*");

  private SecretNames() {}

  public static boolean suggestsSecret(String name) {
    return SUGGESTS_SECRET.matcher(asVariable(name)).matches();
  }

  /** In code and in messages, "key" and "token" are everyday words, unless they are in capitals. */
  static boolean suggestsSecretInProse(String name) {
    return suggestsSecret(name)
        && (name.equals(asVariable(name)) || PLAINLY_SECRET.matcher(asVariable(name)).matches());
  }

  /** {@code --api-key} and {@code apiKey} both become {@code API_KEY}. */
  static String asVariable(String name) {
    return name.replaceFirst("^-+", "")
        .replaceAll("(?<=[a-z])(?=[A-Z])|\\W", "_")
        .toUpperCase(Locale.ROOT);
  }
}
