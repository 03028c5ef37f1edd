package wekabridge.fast;

import weka.core.Utils;

/** A test of one attribute: how good it is, and where it sends rows. */
final class Split {
  static final int UNKNOWN = -1;

  final int attribute;
  final int branches;
  final boolean isNumeric;
  /** The tests that were tried on this attribute, which Weka keeps for the coding cost. */
  final int alternatives;
  final double gain;
  /** For a numeric attribute: how many of the sorted rows go left, and how many have a value. */
  int left;
  int known;
  double point = Double.MAX_VALUE;
  double gainRatio;
  double nodeWeight;
  Counts counts;
  /** How far Weka's gain and gain ratio may lie from these. */
  double gainSlack;
  double ratioSlack;
  /** False if Weka may take another cut. Its gain ratio is then at most this one's. */
  boolean isSure = true;

  Split(int attribute, int branches, boolean isNumeric, int alternatives, double gain) {
    this.attribute = attribute;
    this.branches = branches;
    this.isNumeric = isNumeric;
    this.alternatives = alternatives;
    this.gain = gain;
  }

  /** Weka drops a numeric attribute that gains nothing after the charge for its cuts. */
  boolean surelyCounts() {
    return !isNumeric || !Utils.smOrEq(gain - gainSlack, 0);
  }

  int branchOf(double value) {
    if (value == Columns.MISSING) {
      return UNKNOWN;
    }
    return isNumeric ? (value <= point ? 0 : 1) : (int) value;
  }

  /** The counts of other rows than those that it was chosen on. */
  Counts count(Rows rows, Columns columns) {
    Counts found = new Counts(branches, columns.classes);
    double[] column = columns.values[attribute];
    for (int at = 0; at < rows.size(); at++) {
      int branch = branchOf(column[rows.numbers[at]]);
      if (branch != UNKNOWN) {
        found.add(branch, columns.labels[rows.numbers[at]], rows.weights[at]);
      }
    }
    found.addUnknowns(rows, column, columns.labels);
    return found;
  }

  /** The rows of each branch. {@code shares} is needed only if the attribute has missing values. */
  Rows[] divide(Rows rows, Columns columns, double[] shares) {
    double[] column = columns.values[attribute];
    if (isNumeric && !columns.hasMissing[attribute]) {
      return divideInTwo(rows, column);
    }
    int[] sizes = new int[branches + 1];
    for (int row : rows.numbers) {
      sizes[branchOf(column[row]) + 1]++;
    }
    Rows[] parts = new Rows[branches];
    for (int branch = 0; branch < branches; branch++) {
      int size = sizes[branch + 1] + (sizes[0] > 0 && takesUnknowns(shares[branch]) ? sizes[0] : 0);
      parts[branch] = new Rows(new int[size], new double[size]);
    }
    int[] filled = new int[branches];
    for (int at = 0; at < rows.size(); at++) {
      int own = branchOf(column[rows.numbers[at]]);
      for (int branch = Math.max(own, 0); branch < (own == UNKNOWN ? branches : own + 1); branch++) {
        if (own != UNKNOWN || takesUnknowns(shares[branch])) {
          parts[branch].numbers[filled[branch]] = rows.numbers[at];
          parts[branch].weights[filled[branch]++] =
              own == UNKNOWN ? shares[branch] * rows.weights[at] : rows.weights[at];
        }
      }
    }
    return parts;
  }

  static boolean takesUnknowns(double share) {
    return Utils.gr(share, 0);
  }

  /** The common case. */
  private Rows[] divideInTwo(Rows rows, double[] column) {
    int size = 0;
    for (int row : rows.numbers) {
      size += column[row] <= point ? 1 : 0;
    }
    Rows low = new Rows(new int[size], new double[size]);
    Rows high = new Rows(new int[rows.size() - size], new double[rows.size() - size]);
    for (int at = 0, lows = 0; at < rows.size(); at++) {
      int row = rows.numbers[at];
      if (column[row] <= point) {
        low.numbers[lows] = row;
        low.weights[lows++] = rows.weights[at];
      } else {
        high.numbers[at - lows] = row;
        high.weights[at - lows] = rows.weights[at];
      }
    }
    return new Rows[] {low, high};
  }
}
