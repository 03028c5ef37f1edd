package wekabridge.fast;

import java.util.Arrays;
import weka.core.Utils;

/**
 * The best split of a node's rows by one attribute, for REPTree with a numeric class. Each sum goes
 * through the rows in Weka's order, and each product is grouped as Weka groups it.
 */
final class RegressionSplit {
  /** NaN for a nominal attribute. */
  double point = Double.NaN;
  final Moments[] branches;
  /** The part of a row with an unknown value that each branch gets. */
  final double[] shares;
  final double gain;

  private final double[] values;
  private final boolean isCut;
  private final Moments all;

  /** The rows are sorted if the attribute is numeric. Those with an unknown value come last. */
  RegressionSplit(Columns columns, int attribute, int[] rows, double[] targets, double[] weights) {
    values = columns.values[attribute];
    isCut = columns.isNumeric(attribute);
    int known = Columns.countWhile(rows, row -> values[row] != Columns.MISSING);
    branches = new Moments[isCut ? 2 : columns.header.attribute(attribute).numValues()];
    Arrays.setAll(branches, branch -> new Moments());
    all = isCut ? cut(rows, known, targets, weights) : byLabel(rows, known, targets, weights);
    shares = sharesOf(branches);
    for (int at = known; at < rows.length; at++) {
      addUnknown(targets[rows[at]], weights[rows[at]]);
    }
    double error = 0;
    for (Moments branch : branches) {
      error += branch.errorAsBranch();
    }
    gain = all.squaredError() - error;
  }

  private Moments byLabel(int[] rows, int known, double[] targets, double[] weights) {
    for (int at = 0; at < known; at++) {
      int row = rows[at];
      branches[(int) values[row]].add(targets[row], weights[row]);
    }
    Moments total = new Moments();
    for (Moments branch : branches) {
      total.add(branch.weight, branch.sum, branch.squares);
    }
    return total;
  }

  /** The first cut with the least error. If all values are equal, the rows stay above it. */
  private Moments cut(int[] rows, int known, double[] targets, double[] weights) {
    Moments total = Moments.of(rows, known, targets, weights);
    Moments below = new Moments();
    Moments above = new Moments();
    above.set(total);
    branches[1].set(total);
    double leastError = Double.MAX_VALUE;
    double lower = values[rows[0]];
    for (int at = 0; at < known; at++) {
      int row = rows[at];
      double value = values[row];
      if (value > lower) {
        double error = below.errorAsBranch() + above.errorAsBranch();
        if (error < leastError) {
          leastError = error;
          double middle = (lower + value) / 2;
          point = middle > lower ? middle : value;
          branches[0].set(below);
          branches[1].set(above);
        }
      }
      lower = value;
      double sum = targets[row] * weights[row];
      double squares = targets[row] * sum;
      below.add(weights[row], sum, squares);
      above.add(-weights[row], -sum, -squares);
    }
    return total;
  }

  private static double[] sharesOf(Moments[] branches) {
    double[] shares = new double[branches.length];
    Arrays.setAll(shares, branch -> branches[branch].weight);
    double total = Utils.sum(shares);
    Arrays.setAll(shares, branch -> total > 0 ? shares[branch] / total : 1.0 / shares.length);
    return shares;
  }

  private void addUnknown(double target, double weight) {
    for (int branch = 0; branch < shares.length; branch++) {
      double part = shares[branch] * target;
      branches[branch].add(shares[branch] * weight, part * weight, part * target * weight);
    }
    all.add(target, weight);
  }

  /** A branch without weight answers as the whole node would. */
  double meanOf(int branch) {
    return (branches[branch].weight > 0 ? branches[branch] : all).mean();
  }

  boolean isWorthMaking(double leastWeight) {
    return Utils.gr(gain, 0)
        && Arrays.stream(branches).filter(branch -> branch.weight >= leastWeight).count() > 1;
  }

  /** -1 for a row whose value is unknown. */
  int branchOf(int row) {
    if (values[row] == Columns.MISSING) {
      return -1;
    }
    return isCut ? (values[row] < point ? 0 : 1) : (int) values[row];
  }
}
