package reprise.figure;

import static java.util.Objects.requireNonNull;

import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.fontbox.ttf.CmapLookup;
import org.apache.fontbox.ttf.GlyphData;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.io.RandomAccessReadBuffer;

/**
 * Liberation Sans, which travels with PDFBox, since compute nodes often have no font at all. Sizes
 * are in ems.
 */
final class Typeface {
  private static final String FILE = "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";

  /** A font reads its tables as it needs them, and so cannot be shared. */
  private static final ThreadLocal<Typeface> OWN = ThreadLocal.withInitial(Typeface::new);

  private record Glyph(Shape outline, double advance) {}

  final TrueTypeFont font;
  private final CmapLookup characters;
  private final Map<Integer, Glyph> glyphs = new HashMap<>();

  private Typeface() {
    try (InputStream in = requireNonNull(Typeface.class.getResourceAsStream(FILE))) {
      font = new TTFParser().parse(new RandomAccessReadBuffer(in.readAllBytes()));
      font.setEnableGsub(false);
      characters = font.getUnicodeCmapLookup();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Typeface get() {
    return OWN.get();
  }

  /** It covers Latin, Greek and Cyrillic. */
  String printable(String text) {
    return text.codePoints()
        .map(c -> characters.getGlyphId(c) == 0 ? '?' : c)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  double width(String text) {
    return printable(text).codePoints().mapToDouble(c -> glyph(c).advance()).sum();
  }

  Shape outline(String text) {
    var outline = new Path2D.Double();
    double x = 0;
    for (int character : printable(text).codePoints().toArray()) {
      outline.append(
          glyph(character).outline().getPathIterator(AffineTransform.getTranslateInstance(x, 0)),
          false);
      x += glyph(character).advance();
    }
    return outline;
  }

  private Glyph glyph(int character) {
    return glyphs.computeIfAbsent(
        characters.getGlyphId(character),
        id -> {
          try {
            double em = font.getUnitsPerEm();
            GlyphData data = font.getGlyph().getGlyph(id);
            return new Glyph(
                AffineTransform.getScaleInstance(1 / em, -1 / em)
                    .createTransformedShape(data == null ? new Path2D.Double() : data.getPath()),
                font.getAdvanceWidth(id) / em);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
