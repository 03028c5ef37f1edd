package wekabridge.fast;

import java.util.Arrays;
import weka.classifiers.trees.j48.InfoGainSplitCrit;
import weka.core.ContingencyTables;
import weka.core.Utils;

/**
 * Finds the cut of a numeric attribute that C4.5 would take, with few logarithms.
 *
 * <p>One pass moves the rows from right to left, with Weka's sums, and saves the sums at every few
 * cuts. Those checkpoints bound the gain of the cuts between them: a side's weighted entropy only
 * grows as it gains rows, so no cut can beat the earlier checkpoint's left side together with the
 * later one's right side. Weka's own criterion then judges only the stretches that could win.
 */
final class CutScanner {
  private static final InfoGainSplitCrit CRITERION = new InfoGainSplitCrit();
  /** Neighbouring values must be further apart than this to have a cut between them. */
  private static final double LEAST_GAP = 1e-5;
  /** How far below the best checkpoint a stretch may be bounded and still be judged. */
  private static final double FLOOR_MARGIN = 2e-5;

  private final Columns columns;
  private final int leastPerLeaf;
  private final boolean chargesForCuts;
  private final int classes;
  private final int cutsPerStretch;

  // The rows that have a value, in sorted order.
  private final double[] values;
  private final double[] weights;
  private final int[] labels;
  private int known;

  // For each checkpoint: the rows to its left, then each side's class weights and total.
  private final int[] positions;
  private final double[] sums;
  private final double[] leftEntropy;
  private final double[] rightEntropy;
  /** The most that a cut can gain in the stretch that starts at each checkpoint. */
  private final double[] ceilings;
  private final int[] pending;
  private int stretches;

  private final Counts counts;
  private double nodeWeight;
  private double leastPerSide;
  private double entropy;
  private double bestGain;
  private int bestLeft;

  CutScanner(Columns columns, int leastPerLeaf, boolean chargesForCuts) {
    this.columns = columns;
    this.leastPerLeaf = leastPerLeaf;
    this.chargesForCuts = chargesForCuts;
    classes = columns.classes;
    cutsPerStretch = Math.max(8, 2 * classes);
    values = new double[columns.size];
    weights = new double[columns.size];
    labels = new int[columns.size];
    int checkpoints = columns.size / cutsPerStretch + 2;
    positions = new int[checkpoints];
    sums = new double[checkpoints * 2 * (classes + 1)];
    leftEntropy = new double[checkpoints];
    rightEntropy = new double[checkpoints];
    ceilings = new double[checkpoints];
    pending = new int[4 * checkpoints];
    counts = new Counts(2, classes);
  }

  /** Null if no cut is worth its cost. {@code common} is the class of most rows. */
  Split scan(int attribute, int[] sorted, double[] weightOfRow, double nodeWeight, int common) {
    this.nodeWeight = nodeWeight;
    gather(columns.values[attribute], sorted, weightOfRow, common);
    leastPerSide = 0.1 * counts.total() / classes;
    if (Utils.smOrEq(leastPerSide, leastPerLeaf)) {
      leastPerSide = leastPerLeaf;
    } else if (Utils.gr(leastPerSide, 25)) {
      leastPerSide = 25;
    }
    // C4.5 compares a number of rows with a weight here.
    int cuts = Utils.sm(known, 2 * leastPerSide) ? 0 : saveCheckpoints(common);
    if (cuts == 0) {
      return null;
    }
    entropy = CRITERION.oldEnt(counts);
    double cost = chargesForCuts ? Utils.log2(cuts) / nodeWeight : 0;
    double floor = bound(cost);
    if (!judge(floor)) {
      if (bestGain <= cost) {
        return null;
      }
      judge(Double.NEGATIVE_INFINITY);
    }
    if (Utils.smOrEq(bestGain - cost, 0)) {
      return null;
    }
    Split split = new Split(attribute, 2, true, cuts, bestGain - cost);
    split.left = bestLeft;
    split.known = known;
    double middle = (values[bestLeft] + values[bestLeft - 1]) / 2;
    split.point = middle == values[bestLeft] ? values[bestLeft - 1] : middle;
    return split;
  }

  /** In this loop and the next, the common class is summed in a register, which is faster. */
  private void gather(double[] column, int[] sorted, double[] weightOfRow, int common) {
    int end = sorted.length;
    while (end > 0 && column[sorted[end - 1]] == Columns.MISSING) {
      end--;
    }
    int[] labelOfRow = columns.labels;
    double[] byClass = new double[classes];
    double ofCommon = 0;
    double total = 0;
    for (int at = 0; at < end; at++) {
      int row = sorted[at];
      double weight = weightOfRow[row];
      int label = labelOfRow[row];
      values[at] = column[row];
      weights[at] = weight;
      labels[at] = label;
      total += weight;
      if (label == common) {
        ofCommon += weight;
      } else {
        byClass[label] += weight;
      }
    }
    byClass[common] = ofCommon;
    known = end;
    counts.initialize();
    counts.fill(1, byClass, total);
  }

  /** Returns the number of cuts that leave enough weight on both sides. */
  private int saveCheckpoints(int common) {
    double[] left = counts.matrix()[0];
    double[] right = counts.matrix()[1];
    double leftCommon = 0;
    double rightCommon = right[common];
    double leftTotal = 0;
    double rightTotal = counts.total();
    int saved = 0;
    int untilNext = 0;
    for (int at = 1; at < known; at++) {
      double weight = weights[at - 1];
      leftTotal += weight;
      rightTotal -= weight;
      if (labels[at - 1] == common) {
        leftCommon += weight;
        rightCommon -= weight;
      } else {
        left[labels[at - 1]] += weight;
        right[labels[at - 1]] -= weight;
      }
      if (isCut(at, leftTotal, rightTotal) && untilNext-- == 0) {
        left[common] = leftCommon;
        right[common] = rightCommon;
        positions[saved] = at;
        save(2 * saved, left, leftTotal);
        save(2 * saved + 1, right, rightTotal);
        saved++;
        untilNext = cutsPerStretch - 1;
      }
    }
    stretches = saved;
    positions[saved] = known;
    save(2 * saved, counts.classTotals(), counts.total());
    return saved * cutsPerStretch - untilNext;
  }

  private boolean isCut(int at, double leftTotal, double rightTotal) {
    return values[at - 1] + LEAST_GAP < values[at]
        && (leftTotal >= leastPerSide || Utils.grOrEq(leftTotal, leastPerSide))
        && (rightTotal >= leastPerSide || Utils.grOrEq(rightTotal, leastPerSide));
  }

  private void save(int side, double[] byClass, double total) {
    int start = side * (classes + 1);
    for (int label = 0; label < classes; label++) {
      sums[start + label] = byClass[label];
    }
    sums[start + classes] = total;
  }

  /**
   * Sets the ceilings, halving only the ranges that could still hold the best cut. Returns the floor:
   * a gain that a cut must reach to matter.
   */
  private double bound(double cost) {
    double total = counts.total();
    double scale = (1 - (nodeWeight - total) / nodeWeight) / total;
    // For the rounding of the sums, and since Weka takes x ln x as 0 below 1e-6.
    double allowance = (classes + 1) * (1e-4 + 2e-14 * known * total);
    double floor = cost;
    Arrays.fill(ceilings, 0, stretches, Double.NEGATIVE_INFINITY);
    leftEntropy[0] = entropyOf(0);
    rightEntropy[0] = entropyOf(1);
    leftEntropy[stretches] = entropy;
    rightEntropy[stretches] = 0;
    pending[0] = 0;
    pending[1] = stretches;
    for (int next = 0, end = 2; next < end; next += 2) {
      int from = pending[next];
      int to = pending[next + 1];
      double ceiling = scale * (entropy - leftEntropy[from] - rightEntropy[to] + allowance);
      if (ceiling >= floor && classes == 2) {
        ceiling = scale * (entropy - leastAtCorners(from, to) + allowance);
      }
      if (ceiling < floor) {
        continue;
      }
      if (to - from == 1) {
        ceilings[from] = ceiling;
        continue;
      }
      int middle = (from + to) >>> 1;
      leftEntropy[middle] = entropyOf(2 * middle);
      rightEntropy[middle] = entropyOf(2 * middle + 1);
      double gain = scale * (entropy - leftEntropy[middle] - rightEntropy[middle]);
      floor = Math.max(floor, gain - FLOOR_MARGIN);
      pending[end++] = from;
      pending[end++] = middle;
      pending[end++] = middle;
      pending[end++] = to;
    }
    return floor;
  }

  /**
   * A tighter bound for two classes. Between two checkpoints, the left side's two weights stay in a
   * box, and the entropy of both sides is concave in them, so it is least at a corner.
   */
  private double leastAtCorners(int from, int to) {
    int early = 2 * from * (classes + 1);
    int late = 2 * to * (classes + 1);
    double atEnds =
        Math.min(leftEntropy[from] + rightEntropy[from], leftEntropy[to] + rightEntropy[to]);
    if (sums[early] == sums[late] || sums[early + 1] == sums[late + 1]) {
      return atEnds;
    }
    double across =
        Math.min(entropyAt(sums[early], sums[late + 1]), entropyAt(sums[late], sums[early + 1]));
    return Math.min(atEnds, across);
  }

  private double entropyAt(double first, double second) {
    return entropyOf(first, second)
        + entropyOf(counts.perClass(0) - first, counts.perClass(1) - second);
  }

  private static double entropyOf(double first, double second) {
    double sum = CRITERION.lnFunc(first + second) - CRITERION.lnFunc(first) - CRITERION.lnFunc(second);
    return sum / ContingencyTables.log2;
  }

  /** The entropy of a saved side in bits, times its weight. */
  private double entropyOf(int side) {
    int start = side * (classes + 1);
    double sum = CRITERION.lnFunc(sums[start + classes]);
    for (int label = 0; label < classes; label++) {
      sum -= CRITERION.lnFunc(sums[start + label]);
    }
    return sum / ContingencyTables.log2;
  }

  /**
   * Judges the stretches that reach the floor, and says whether the best cut is surely Weka's.
   *
   * <p>Weka takes a cut only if it beats the last one taken by over 1e-6, so a skipped cut could have
   * blocked a later one. But once a cut beats the floor and all cuts before it by that much, Weka
   * takes it whatever came before, and no skipped cut matters any more.
   */
  private boolean judge(double floor) {
    boolean isSure = floor <= 0;
    bestGain = Math.max(floor, 0);
    double[] left = counts.matrix()[0];
    double[] right = counts.matrix()[1];
    double[] totals = counts.branchTotals();
    for (int stretch = 0; stretch < stretches; stretch++) {
      if (ceilings[stretch] < floor) {
        continue;
      }
      restore(stretch);
      for (int at = positions[stretch]; at < positions[stretch + 1]; at++) {
        if (isCut(at, totals[0], totals[1])) {
          double gain = CRITERION.splitCritValue(counts, nodeWeight, entropy);
          if (Utils.gr(gain, bestGain)) {
            isSure = true;
            bestGain = gain;
            bestLeft = at;
          } else if (!isSure) {
            bestGain = Math.max(bestGain, gain);
          }
        }
        left[labels[at]] += weights[at];
        right[labels[at]] -= weights[at];
        totals[0] += weights[at];
        totals[1] -= weights[at];
      }
    }
    return isSure;
  }

  private void restore(int checkpoint) {
    for (int side = 0; side < 2; side++) {
      int start = (2 * checkpoint + side) * (classes + 1);
      System.arraycopy(sums, start, counts.matrix()[side], 0, classes);
      counts.branchTotals()[side] = sums[start + classes];
    }
  }
}
