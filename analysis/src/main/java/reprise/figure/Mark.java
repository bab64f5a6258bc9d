package reprise.figure;

import java.awt.image.BufferedImage;

/** One thing on a drawing. Colours are RGB; y grows downwards. */
sealed interface Mark {
  /** Straight lines through points. It is closed if it is filled. */
  record Outline(double[] xs, double[] ys, int fill, int stroke, double width) implements Mark {}

  /**
   * One line of text.
   *
   * @param y of the baseline
   * @param anchor how much of its width lies before the point: 0, a half or 1
   */
  record Words(double x, double y, double anchor, double size, boolean isUpward, String text)
      implements Mark {}

  /** A grid of coloured squares. */
  record Grid(double x, double y, double side, BufferedImage pixels) implements Mark {}
}
