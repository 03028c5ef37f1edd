package wekabridge.fast;

/** The rows' weights as whole numbers of a tiny unit, so that their sums are the same in any order. */
final class Units {
  /** Rounded up, so that only a row without weight has none. */
  final long[] ofRow;
  /** A power of two. */
  final double unit;

  private final boolean areExact;

  Units(Columns columns) {
    double total = 0;
    for (double weight : columns.weights) {
      total += weight;
    }
    unit = Math.scalb(1.0, Math.getExponent(Math.max(total, 1)) - 60);
    ofRow = new long[columns.size];
    for (int row = 0; row < ofRow.length; row++) {
      ofRow[row] = (long) Math.ceil(columns.weights[row] / unit);
    }
    areExact = columns.hasWholeWeights();
  }

  /** A table from its units by branch and class. Each branch ends with a place for its total. */
  Counts counts(long[] table, int classes, int rows) {
    Counts counts = new Counts(table.length / (classes + 1), classes);
    counts.rows = rows;
    counts.grain = areExact ? 0 : unit;
    counts.setFrom(table, unit);
    return counts;
  }
}
