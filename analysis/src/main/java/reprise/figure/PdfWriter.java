package reprise.figure;

import java.awt.Color;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.pdfbox.pdfwriter.compress.CompressParameters;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.pdmodel.graphics.image.LosslessFactory;
import org.apache.pdfbox.util.Matrix;

/** Writes a drawing as a one-page vector PDF with its font embedded, as publishers demand. */
final class PdfWriter {
  private final PDPageContentStream page;
  private final PDType0Font font;

  private PdfWriter(PDPageContentStream page, PDType0Font font) {
    this.page = page;
    this.font = font;
  }

  static byte[] write(Drawing drawing) throws IOException {
    try (var document = new PDDocument()) {
      var sheet = new PDPage(new PDRectangle(drawing.width, drawing.height));
      document.addPage(sheet);
      try (var page = new PDPageContentStream(document, sheet)) {
        var writer = new PdfWriter(page, PDType0Font.load(document, Typeface.get().font, true));
        page.transform(new Matrix(1, 0, 0, -1, 0, drawing.height));
        page.setLineJoinStyle(2);
        for (Mark mark : drawing.marks) {
          if (mark instanceof Mark.Outline outline) {
            writer.add(outline);
          } else if (mark instanceof Mark.Words words) {
            writer.add(words);
          } else if (mark instanceof Mark.Grid grid) {
            float side = (float) grid.side();
            page.drawImage(
                LosslessFactory.createFromImage(document, PngWriter.enlarged(grid)),
                new Matrix(side, 0, 0, -side, (float) grid.x(), (float) grid.y() + side));
          }
        }
      }
      var bytes = new ByteArrayOutputStream();
      document.save(bytes, CompressParameters.NO_COMPRESSION);
      return bytes.toByteArray();
    }
  }

  private void add(Mark.Outline outline) throws IOException {
    boolean isFilled = outline.fill() != Palette.NONE;
    boolean isStroked = outline.stroke() != Palette.NONE;
    if (isFilled) {
      fillWith(outline.fill());
    }
    if (isStroked) {
      float[] rgb = new Color(outline.stroke()).getRGBColorComponents(null);
      page.setStrokingColor(rgb[0], rgb[1], rgb[2]);
      page.setLineWidth((float) outline.width());
    }
    page.moveTo((float) outline.xs()[0], (float) outline.ys()[0]);
    for (int i = 1; i < outline.xs().length; i++) {
      page.lineTo((float) outline.xs()[i], (float) outline.ys()[i]);
    }
    if (!isFilled) {
      page.stroke();
    } else if (isStroked) {
      page.closeAndFillAndStroke();
    } else {
      page.fill();
    }
  }

  private void add(Mark.Words words) throws IOException {
    float before = (float) (words.anchor() * Typeface.get().width(words.text()) * words.size());
    float x = (float) words.x();
    float y = (float) words.y();
    fillWith(Palette.INK);
    page.beginText();
    page.setFont(font, (float) words.size());
    page.setTextMatrix(
        words.isUpward()
            ? new Matrix(0, -1, -1, 0, x, y + before)
            : new Matrix(1, 0, 0, -1, x - before, y));
    page.showText(Typeface.get().printable(words.text()));
    page.endText();
  }

  private void fillWith(int colour) throws IOException {
    float[] rgb = new Color(colour).getRGBColorComponents(null);
    page.setNonStrokingColor(rgb[0], rgb[1], rgb[2]);
  }
}
