package reprise.figure;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Writes a drawing as PNG, at 300 dots an inch when it is printed 5 inches wide. */
final class PngWriter {
  private static final int SCALE = 2;
  private static final int DOTS_A_METRE = 11_811;
  private static final byte RGB = 2;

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
    for (Mark mark : drawing.marks) {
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

  /** ImageIO tries five filters on every row, which takes several times as long as all the rest. */
  static byte[] encode(BufferedImage image) {
    byte[] pixels = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
    int width = 3 * image.getWidth();
    var compressed = new ByteArrayOutputStream();
    var file = new ByteArrayOutputStream();
    var deflater = new Deflater(3);
    try (var rows = new DeflaterOutputStream(compressed, deflater, 1 << 16)) {
      // A row starts with its filter, which is none.
      byte[] row = new byte[1 + width];
      for (int start = 0; start < pixels.length; start += width) {
        for (int at = 0; at < width; at += 3) {
          row[at + 1] = pixels[start + at + 2];
          row[at + 2] = pixels[start + at + 1];
          row[at + 3] = pixels[start + at];
        }
        rows.write(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    file.writeBytes(HexFormat.of().parseHex("89504e470d0a1a0a"));
    addChunk(
        file,
        "IHDR",
        ByteBuffer.allocate(13)
            .putInt(image.getWidth())
            .putInt(image.getHeight())
            .put((byte) 8)
            .put(RGB)
            .array());
    addChunk(
        file,
        "pHYs",
        ByteBuffer.allocate(9).putInt(DOTS_A_METRE).putInt(DOTS_A_METRE).put((byte) 1).array());
    addChunk(file, "IDAT", compressed.toByteArray());
    addChunk(file, "IEND", new byte[0]);
    return file.toByteArray();
  }

  private static void addChunk(ByteArrayOutputStream file, String type, byte[] data) {
    ByteBuffer chunk =
        ByteBuffer.allocate(12 + data.length)
            .putInt(data.length)
            .put(type.getBytes(US_ASCII))
            .put(data);
    var crc = new CRC32();
    crc.update(chunk.array(), 4, 4 + data.length);
    file.writeBytes(chunk.putInt((int) crc.getValue()).array());
  }
}
