package reprise.figure;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Writes a drawing as PNG, at 300 dots an inch when it is printed 5 inches wide. */
final class PngWriter {
  private static final int SCALE = 2;

  private PngWriter() {}

  static byte[] write(Drawing drawing) {
    var image =
        new BufferedImage(
            drawing.width * SCALE, drawing.height * SCALE, BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D canvas = image.createGraphics();
    canvas.scale(SCALE, SCALE);
    canvas.setBackground(new Color(Palette.PAPER));
    canvas.clearRect(0, 0, drawing.width, drawing.height);
    canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    canvas.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    // The first mark is the paper.
    for (Mark mark : drawing.marks.subList(1, drawing.marks.size())) {
      if (mark instanceof Mark.Outline outline) {
        paint(outline, canvas);
      } else if (mark instanceof Mark.Words words) {
        paint(words, canvas);
      } else if (mark instanceof Mark.Grid grid) {
        canvas.drawImage(
            grid.pixels(),
            (int) grid.x(),
            (int) grid.y(),
            (int) grid.side(),
            (int) grid.side(),
            null);
      }
    }
    canvas.dispose();
    return encode(image);
  }

  private static void paint(Mark.Outline outline, Graphics2D canvas) {
    var path = new Path2D.Double();
    path.moveTo(outline.xs()[0], outline.ys()[0]);
    IntStream.range(1, outline.xs().length)
        .forEach(i -> path.lineTo(outline.xs()[i], outline.ys()[i]));
    if (outline.fill() != Palette.NONE) {
      path.closePath();
      canvas.setColor(new Color(outline.fill()));
      canvas.fill(path);
    }
    if (outline.stroke() != Palette.NONE) {
      canvas.setColor(new Color(outline.stroke()));
      canvas.setStroke(
          new BasicStroke((float) outline.width(), BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
      canvas.draw(path);
    }
  }

  private static void paint(Mark.Words words, Graphics2D canvas) {
    AffineTransform place = AffineTransform.getTranslateInstance(words.x(), words.y());
    place.quadrantRotate(words.isUpward() ? -1 : 0);
    place.scale(words.size(), words.size());
    place.translate(-words.anchor() * Typeface.get().width(words.text()), 0);
    canvas.setColor(new Color(Palette.INK));
    canvas.fill(place.createTransformedShape(Typeface.get().outline(words.text())));
  }

  /** Viewers blur an image of few pixels. */
  static BufferedImage enlarged(Mark.Grid grid) {
    int rows = grid.pixels().getWidth();
    int side = rows * Math.max(1, (int) grid.side() / rows);
    var image = new BufferedImage(side, side, BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D canvas = image.createGraphics();
    canvas.drawImage(grid.pixels(), 0, 0, side, side, null);
    canvas.dispose();
    return image;
  }

  static byte[] encode(BufferedImage image) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new MemoryCacheImageOutputStream(bytes)) {
      ImageIO.write(image, "png", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
