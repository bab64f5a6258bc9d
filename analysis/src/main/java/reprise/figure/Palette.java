package reprise.figure;

import java.util.List;

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
public final class Palette {
  public static final int NONE = -1;
  public static final int PAPER = 0xffffff;
  public static final int INK = 0x222222;
  public static final int GREY = 0x999999;
  public static final int FAINT = 0xe4e4e4;
  public static final int BLUE = 0x0072b2;
  public static final int PALE_BLUE = 0xb5dcf3;
  public static final int VERMILION = 0xd55e00;
  public static final int PALE_YELLOW = 0xfdf3d0;
  public static final int GREEN = 0x009e73;

  /** For a heat map's zero, which is no shade. */
  public static final int SAND = 0xf5efe0;

  public static final List<Integer> SERIES =
      List.of(BLUE, VERMILION, GREEN, 0xcc79a7, 0xe69f00, INK);

  private static final int[] SHADES = {0xbfe0f5, 0x56b4e9, 0x0071b0, 0x00223d};

  private Palette() {}

  /** From pale blue at 0 to dark blue at 1, steadily darker. */
  public static int shade(double share) {
    double position = share * (SHADES.length - 1);
    int below = Math.min(SHADES.length - 2, (int) position);
    int colour = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
      int from = (SHADES[below] >> shift) & 0xff;
      int to = (SHADES[below + 1] >> shift) & 0xff;
      colour |= (int) Math.round(from + (to - from) * (position - below)) << shift;
    }
    return colour;
  }
}
