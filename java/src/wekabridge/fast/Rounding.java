package wekabridge.fast;

import weka.core.ContingencyTables;
import weka.core.Utils;

/**
 * Bounds how far the entropies of a node in Weka may lie from ours, whatever the order of its rows.
 *
 * <p>An entropy is a sum of terms x ln x, where each x is a sum of the node's weights. Weka reaches x
 * by adding each row at most once and taking it off at most once, and each time errs by at most half
 * a step. A term then errs by that much times the steepest slope of x ln x, and by the jump at 1e-6,
 * below which Weka takes it as 0. All bounds are 0 where the sums are exact.
 */
final class Rounding {
  private static final double CUTOFF = 1e-6;
  private static final double JUMP = 1.4e-5;
  /** The logarithm, product and sum of one term, in Weka and here, err by fewer steps than this. */
  private static final int STEPS_PER_TERM = 16;

  /** The most that any sum of the node's weights errs by. */
  final double ofSum;

  private final double step;
  private final double slope;
  private final double weight;

  Rounding(Counts node) {
    weight = node.total();
    ofSum = node.slackOf(weight);
    step = ofSum / node.rows;
    slope = Math.max(14, 2 + Math.log(weight));
  }

  /** Of the information gain of a split, before any charge for its cuts. */
  double ofGain(Counts split, double gain) {
    if (ofSum == 0) {
      return 0;
    }
    double terms = ofTerm(weight, ofSum) + ofTerms(split.classTotals()) + ofTerms(split.branchTotals());
    for (double[] branch : split.matrix()) {
      terms += ofTerms(branch);
    }
    double bits = terms / ContingencyTables.log2;
    boolean mayCountAsNone = Math.abs(gain) * weight <= 2 * (Utils.SMALL + bits);
    return perWeight(bits + (mayCountAsNone ? Utils.SMALL : 0), gain);
  }

  /**
   * Of the difference between the gains of two cuts. It is far less than the bounds of both, since
   * the later cut starts from the sums of the earlier one, and so shares most of their error.
   */
  double ofRise(long[] earlier, long[] later, double unit, int rowsBetween, double rise) {
    double terms = 0;
    for (int at = 0; at < earlier.length; at++) {
      double less = unit * Math.min(earlier[at], later[at]);
      double more = unit * Math.max(earlier[at], later[at]);
      terms += 2 * STEPS_PER_TERM * step * slope;
      if (earlier[at] == later[at]) {
        continue;
      }
      terms +=
          less - 2 * ofSum > CUTOFF
              ? rowsBetween * step * slope + ofSum * (more - less) / (less - ofSum)
              : ofTerm(less, ofSum) + ofTerm(more, ofSum);
    }
    return perWeight(terms / ContingencyTables.log2, rise);
  }

  /** Of a gain ratio, given the entropy of the branches' sizes in bits, times the node's weight. */
  double ofRatio(Split split, double entropy) {
    // Weka also counts the difference of two sums of all rows, as rows without a value.
    double terms = ofTerm(weight, ofSum) + ofTerm(0, 2 * ofSum) + ofTerms(split.counts.branchTotals());
    double bits = terms / ContingencyTables.log2;
    if (2 * bits > entropy) {
      return Double.POSITIVE_INFINITY;
    }
    double ratio = Math.abs(split.gainRatio);
    double ofGain = split.gainSlack * (weight + ofSum);
    return (ofGain + ratio * bits) / (entropy - bits) + 4 * ratio * ofSum / weight;
  }

  /** The gain is an entropy divided by the node's weight, which enters it three times. */
  private double perWeight(double bits, double gain) {
    return (bits + 4 * Math.abs(gain) * ofSum) / (weight - 4 * ofSum);
  }

  private double ofTerms(double[] sums) {
    double total = 0;
    for (double sum : sums) {
      total += ofTerm(sum, ofSum);
    }
    return total;
  }

  private double ofTerm(double sum, double error) {
    double jump = error > 0 && Math.abs(sum - CUTOFF) <= error ? JUMP : 0;
    return sum + error < CUTOFF ? 0 : (error + STEPS_PER_TERM * step) * slope + jump;
  }
}
