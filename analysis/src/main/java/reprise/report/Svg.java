package reprise.report;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/** A drawing in the making. All text goes through one escaper. */
final class Svg {
  private final StringBuilder markup = new StringBuilder();

  Svg(int width, int height, String description) {
    markup.append(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%s\" height=\"%s\" viewBox=\"0 0 %s %s\" role=\"img\" font-family=\"sans-serif\" font-size=\"13\">\n<title>%s</title>\n"
            .formatted(width, height, width, height, escape(description)));
    rectangle(0, 0, width, height, "#fff");
  }

  void rectangle(double x, double y, double width, double height, String colour) {
    markup.append(
        "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n"
            .formatted(number(x), number(y), number(width), number(height), colour));
  }

  void line(double x1, double y1, double x2, double y2, String colour, double width) {
    markup.append(
        "<path d=\"M%s %sL%s %s\" stroke=\"%s\" stroke-width=\"%s\"/>\n"
            .formatted(number(x1), number(y1), number(x2), number(y2), colour, number(width)));
  }

  void polygon(double[] xs, double[] ys, String fill, String outline) {
    String points =
        IntStream.range(0, xs.length)
            .mapToObj(i -> number(xs[i]) + "," + number(ys[i]))
            .collect(joining(" "));
    markup.append(
        "<polygon points=\"%s\" fill=\"%s\" stroke=\"%s\" stroke-width=\"0.7\"/>\n"
            .formatted(points, fill, outline));
  }

  /** The anchor is start, middle or end. */
  void text(double x, double y, String anchor, String text) {
    text("x=\"%s\" y=\"%s\" text-anchor=\"%s\"".formatted(number(x), number(y), anchor), text);
  }

  void heading(double x, double y, String text) {
    text("x=\"%s\" y=\"%s\" font-weight=\"bold\"".formatted(number(x), number(y)), text);
  }

  void upwardText(double x, double y, String text) {
    text(
        "transform=\"translate(%s %s) rotate(-90)\" text-anchor=\"middle\""
            .formatted(number(x), number(y)),
        text);
  }

  private void text(String attributes, String text) {
    markup.append("<text %s fill=\"#222\">%s</text>\n".formatted(attributes, escape(text)));
  }

  String finish() {
    return markup + "</svg>\n";
  }

  private static String number(double value) {
    return Numbers.rounded(value, 1);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
