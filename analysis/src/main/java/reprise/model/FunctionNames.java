package reprise.model;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes C++ signatures fit in a sentence. */
public final class FunctionNames {
  private static final int LONGEST = 60;
  private static final Pattern OPERATOR =
      Pattern.compile("\\boperator\\s*(\\(\\)|\\[]|<<=?|>>=?|<=>|->\\*?|[<>]=?)");
  private static final Pattern LAMBDA = Pattern.compile("\\{lambda.*");
  private static final Pattern QUALIFIERS = Pattern.compile(" (const|volatile)\\b| &+");

  private FunctionNames() {}

  /** Keeps the function's own name and the one around it, such as {@code Comm::exchange}. */
  public static String shorten(String signature) {
    if (!signature.contains("::") && !signature.contains("(")) {
      return cut(signature);
    }
    Matcher operator = OPERATOR.matcher(signature);
    String bare =
        withoutBrackets(operator.replaceAll("operator").replace("(anonymous namespace)::", ""));
    boolean isLambda = LAMBDA.matcher(bare).find();
    String path = QUALIFIERS.matcher(LAMBDA.matcher(bare).replaceFirst("")).replaceAll("").strip();
    List<String> names = List.of(path.substring(path.lastIndexOf(' ') + 1).split("::"));
    String name = String.join("::", names.subList(Math.max(0, names.size() - 2), names.size()));
    if (name.endsWith("operator") && operator.find(0)) {
      name += operator.group(1);
    }
    return cut(name.isEmpty() ? signature : name + (isLambda ? "::lambda" : ""));
  }

  private static String withoutBrackets(String text) {
    var kept = new StringBuilder();
    int depth = 0;
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if ("<([".indexOf(letter) >= 0) {
        depth++;
      } else if (">)]".indexOf(letter) >= 0) {
        depth--;
      } else if (depth == 0) {
        kept.append(letter);
      }
    }
    return kept.toString();
  }

  private static String cut(String name) {
    return name.length() > LONGEST ? name.substring(0, LONGEST - 3) + "..." : name;
  }
}
