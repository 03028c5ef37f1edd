package wekabridge.fast;

import java.util.Arrays;

/**
 * The negative log-likelihood of a multinomial logistic model with a ridge, and its gradient. Each
 * sum runs in the order that makes it round as Weka's does.
 *
 * <p>A point holds the coefficients of one class after another, each with its intercept first. The
 * last class has none, and its score is 0.
 */
final class Likelihood {
  private final double[][] rows;
  private final int[] labels;
  private final double[] weights;
  private final double ridge;
  private final int width;

  /** By class and row. The optimiser asks for the value and the gradient at the same point. */
  private final double[][] scores;
  private double[] scoredPoint;

  Likelihood(DesignMatrix table, int classes, double ridge) {
    rows = table.rows;
    labels = table.labels;
    weights = table.weights;
    this.ridge = ridge;
    width = rows[0].length;
    scores = new double[classes - 1][rows.length];
  }

  /** The point that knows only the smoothed counts of the classes. */
  double[] start() {
    int[] counts = new int[scores.length + 1];
    for (int label : labels) {
      counts[label]++;
    }
    double[] point = new double[scores.length * width];
    for (int label = 0; label < scores.length; label++) {
      point[label * width] = Math.log(counts[label] + 1) - Math.log(counts[scores.length] + 1);
    }
    return point;
  }

  double valueAt(double[] point) {
    score(point);
    double value = 0;
    for (int row = 0; row < rows.length; row++) {
      value -= weights[row] * logProbability(row);
    }
    for (int at = 0; at < point.length; at++) {
      if (at % width != 0) {
        value += ridge * point[at] * point[at];
      }
    }
    return value;
  }

  private double logProbability(int row) {
    double logTotal = 0;
    for (double[] ofClass : scores) {
      double score = ofClass[row];
      logTotal = Math.max(logTotal, score) + Math.log(1 + Math.exp(-Math.abs(logTotal - score)));
    }
    return (labels[row] < scores.length ? scores[labels[row]][row] : 0) - logTotal;
  }

  double[] gradientAt(double[] point) {
    score(point);
    double[][] slopes = new double[scores.length][width];
    double[] odds = new double[scores.length];
    for (int row = 0; row < rows.length; row++) {
      addSlopes(row, slopes, odds);
    }
    double[] gradient = new double[point.length];
    for (int at = 0; at < point.length; at++) {
      double slope = slopes[at / width][at % width];
      gradient[at] = at % width == 0 ? slope : slope + 2 * ridge * point[at];
    }
    return gradient;
  }

  private void addSlopes(int row, double[][] slopes, double[] odds) {
    double highest = scores[0][row];
    for (double[] ofClass : scores) {
      highest = Math.max(highest, ofClass[row]);
    }
    double total = Math.exp(-highest);
    for (int label = 0; label < odds.length; label++) {
      double score = scores[label][row];
      odds[label] = score == highest ? 1 : Math.exp(score - highest);
      total += odds[label];
    }
    for (int label = 0; label < odds.length; label++) {
      double expected = weights[row] * (odds[label] / total);
      add(slopes[label], rows[row], expected, label == labels[row] ? weights[row] : 0);
    }
  }

  /** Taking the difference of the two factors first would round in another way. */
  private static void add(double[] slope, double[] cells, double expected, double observed) {
    for (int at = 0; at < slope.length; at++) {
      slope[at] = slope[at] + expected * cells[at] - observed * cells[at];
    }
  }

  /** Throws an ArithmeticException unless every score is finite. */
  private void score(double[] point) {
    if (Arrays.equals(point, scoredPoint)) {
      return;
    }
    for (int label = 0; label < scores.length; label++) {
      double[] coefficients = Arrays.copyOfRange(point, label * width, (label + 1) * width);
      DotProducts.of(rows, coefficients, scores[label]);
      for (double score : scores[label]) {
        if (!Double.isFinite(score)) {
          throw new ArithmeticException();
        }
      }
    }
    scoredPoint = point.clone();
  }
}
