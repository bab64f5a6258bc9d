package reprise.figure;

import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Writes a drawing as SVG. All text goes through one escaper. */
final class SvgWriter {
  private static final Pattern LONG_AND_LATIN = Pattern.compile("[ -ÿ…]{8,}");

  private final StringBuilder markup = new StringBuilder();

  private SvgWriter() {}

  static String write(Drawing drawing) {
    var writer = new SvgWriter();
    writer.markup.append(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%s\" height=\"%s\" viewBox=\"0 0 %1$s %2$s\" role=\"img\" font-family=\"Liberation Sans, Arial, Helvetica, sans-serif\" fill=\"%s\">\n<title>%s</title>\n<rect width=\"%1$s\" height=\"%2$s\" fill=\"%5$s\"/>\n"
            .formatted(
                drawing.width,
                drawing.height,
                colour(Palette.INK),
                escape(drawing.description),
                colour(Palette.PAPER)));
    for (Mark mark : drawing.marks) {
      if (mark instanceof Mark.Outline outline) {
        writer.add(outline);
      } else if (mark instanceof Mark.Words words) {
        writer.add(words);
      } else if (mark instanceof Mark.Grid grid) {
        writer.add(grid);
      }
    }
    return writer.markup + "</svg>\n";
  }

  private void add(Mark.Outline outline) {
    markup.append("<path d=\"M");
    for (int i = 0; i < outline.xs().length; i++) {
      markup
          .append(i == 0 ? "" : " ")
          .append(number(outline.xs()[i]))
          .append(',')
          .append(number(outline.ys()[i]));
    }
    markup.append(outline.fill() == Palette.NONE ? "\"" : "z\"");
    attribute("fill", colour(outline.fill()));
    if (outline.stroke() != Palette.NONE) {
      attribute("stroke", colour(outline.stroke()));
      attribute("stroke-width", number(outline.width()));
    }
    markup.append("/>\n");
  }

  private void add(Mark.Words words) {
    markup.append("<text");
    attribute(
        "transform",
        "translate("
            + number(words.x())
            + " "
            + number(words.y())
            + (words.isUpward() ? ") rotate(-90)" : ")"));
    attribute("font-size", number(words.size()));
    attribute(
        "text-anchor",
        words.anchor() == Drawing.START
            ? "start"
            : words.anchor() == Drawing.END ? "end" : "middle");
    // A viewer that lacks the font takes a wider one, which would run into the next mark.
    if (LONG_AND_LATIN.matcher(words.text()).matches()) {
      attribute("textLength", number(Typeface.get().width(words.text()) * words.size()));
      attribute("lengthAdjust", "spacingAndGlyphs");
    }
    markup.append('>').append(escape(words.text())).append("</text>\n");
  }

  private void add(Mark.Grid grid) {
    markup.append("<image");
    attribute("x", number(grid.x()));
    attribute("y", number(grid.y()));
    attribute("width", number(grid.side()));
    attribute("height", number(grid.side()));
    attribute(
        "xlink:href",
        "data:image/png;base64,"
            + Base64.getEncoder().encodeToString(PngWriter.encode(PngWriter.enlarged(grid))));
    markup.append(" style=\"image-rendering:pixelated\"/>\n");
  }

  private void attribute(String name, String value) {
    markup.append(' ').append(name).append("=\"").append(value).append('"');
  }

  private static String colour(int rgb) {
    return rgb == Palette.NONE ? "none" : "#" + HexFormat.of().toHexDigits(rgb, 6);
  }

  private static String number(double value) {
    long tenths = Math.round(value * 10);
    return tenths % 10 == 0 ? String.valueOf(tenths / 10) : String.valueOf((double) tenths / 10);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replaceAll("\\p{Cc}", " ");
  }
}
