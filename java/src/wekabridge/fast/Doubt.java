package wekabridge.fast;

/** Says that a decision lies so near its threshold that the order of Weka's sums could turn it. */
final class Doubt extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Doubt() {
    super(null, null, false, false);
  }

  /** {@code excess} is how far a value lies above its threshold, give or take {@code slack}. */
  static void unlessClear(double excess, double slack) {
    if (slack > 0 && Math.abs(excess) <= slack) {
      throw new Doubt();
    }
  }
}
