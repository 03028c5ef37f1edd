package wekabridge.fast;

/** The weighted mean and deviation of each column but the first, which holds a 1 in every row. */
final class StandardScale {
  private final double[] means;
  /** It is 0 for a column that stays as it is. */
  private final double[] deviations;

  /** A scale that changes nothing. */
  StandardScale(int width) {
    means = new double[width];
    deviations = new double[width];
  }

  /** The weights must add up to more than 1. */
  StandardScale(double[][] rows, double[] weights) {
    this(rows[0].length);
    double[] squares = new double[means.length];
    double total = 0;
    for (int row = 0; row < rows.length; row++) {
      total += weights[row];
      addUp(rows[row], weights[row], means, squares);
    }
    for (int at = 1; at < means.length; at++) {
      means[at] /= total;
      double spread = squares[at] - total * means[at] * means[at];
      deviations[at] = Math.sqrt(Math.abs(spread) / (total - 1));
    }
  }

  private static void addUp(double[] cells, double weight, double[] sums, double[] squares) {
    for (int at = 1; at < cells.length; at++) {
      double weighted = weight * cells[at];
      sums[at] += weighted;
      squares[at] += weighted * cells[at];
    }
  }

  void applyTo(double[] cells) {
    for (int at = 1; at < cells.length; at++) {
      if (deviations[at] != 0) {
        cells[at] = (cells[at] - means[at]) / deviations[at];
      }
    }
  }

  /** Turns coefficients for scaled rows into those for the original ones, by column and class. */
  double[][] originalCoefficients(double[] point) {
    int width = means.length;
    double[][] coefficients = new double[width][point.length / width];
    for (int at = 0; at < point.length; at++) {
      int column = at % width;
      int label = at / width;
      coefficients[column][label] = point[at];
      if (deviations[column] != 0) {
        coefficients[column][label] /= deviations[column];
        coefficients[0][label] -= coefficients[column][label] * means[column];
      }
    }
    return coefficients;
  }
}
