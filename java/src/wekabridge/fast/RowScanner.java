package wekabridge.fast;

import weka.classifiers.trees.J48;
import weka.core.Utils;

/** Scans rows in Weka's order. One pass makes Weka's sums, and saves them at every few cuts. */
final class RowScanner extends CutScanner {
  /** How far below the best checkpoint a stretch may be bounded and still be judged. */
  private static final double FLOOR_MARGIN = 2e-5;

  private final int cutsPerStretch;

  // The rows that have a value, in sorted order.
  private final double[] values;
  private final double[] weights;
  private final int[] labels;
  private int known;

  // For each checkpoint: the rows to its left, then each side's class weights and total.
  private final int[] positions;
  private final double[] sums;

  private final Counts counts;
  private double nodeWeight;
  private double leastPerSide;
  private double entropy;
  private double bestGain;
  private int bestLeft;

  RowScanner(Columns columns, J48 options) {
    super(columns, options, columns.size / cutsPerStretch(columns) + 2);
    cutsPerStretch = cutsPerStretch(columns);
    values = new double[columns.size];
    weights = new double[columns.size];
    labels = new int[columns.size];
    positions = new int[ceilings.length];
    sums = new double[ceilings.length * 2 * (classes + 1)];
    counts = new Counts(2, classes);
  }

  private static int cutsPerStretch(Columns columns) {
    return Math.max(8, 2 * columns.classes);
  }

  /** Null if no cut is worth its cost. {@code common} is the class of most rows. */
  Split scan(int attribute, int[] sorted, double[] weightOfRow, double nodeWeight, int common) {
    this.nodeWeight = nodeWeight;
    gather(columns.values[attribute], sorted, weightOfRow, common);
    leastPerSide = leastPerSide(counts, known);
    int cuts = Double.isInfinite(leastPerSide) ? 0 : saveCheckpoints(common);
    if (cuts == 0) {
      return null;
    }
    entropy = CRITERION.oldEnt(counts);
    double cost = costOf(cuts, nodeWeight);
    double floor = bound(counts, nodeWeight, known, cost, FLOOR_MARGIN);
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
    split.point = pointBetween(values[bestLeft - 1], values[bestLeft]);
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
    return areApart(values[at - 1], values[at])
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

  @Override
  double leftOf(int checkpoint, int label) {
    return sums[2 * checkpoint * (classes + 1) + label];
  }

  @Override
  boolean isTried(int checkpoint) {
    return true;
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
