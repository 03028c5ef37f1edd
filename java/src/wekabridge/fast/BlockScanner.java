package wekabridge.fast;

import java.util.Arrays;
import java.util.function.LongPredicate;
import weka.classifiers.trees.J48;
import weka.core.Utils;

/**
 * Scans {@link Blocks} without knowing the order of Weka's sums. Where that order could change the
 * cut that Weka takes, the split says so, and still bounds its gain and its gain ratio.
 */
final class BlockScanner extends CutScanner {
  /** Widens the bounds of a gain that is not sure, for the rounding of the bounds themselves. */
  private static final double LAST_BITS = 1e-9;

  private final Units units;

  // Each checkpoint is the start of a block that has a cut in it or just before it.
  private final int[] blockAt;
  private final int[] rowsBefore;
  private final int[] cutsBefore;
  private final double[] valueBefore;
  private final long[] unitsBefore;

  private Blocks blocks;
  private Rounding rounding;
  private double entropy;
  private double leastPerSide;
  /** A side is surely heavy enough from this weight up, and surely too light below the next. */
  private double enough;
  private double tooLight;

  /** The cut at hand: the units of each side by class, and then in all. */
  private final long[] sides;
  private final Counts counts;
  private final Cut best;
  /** Of the cuts that Weka may take, the one with the lightest side. */
  private final Cut lopsided;

  /** What is kept of a cut while the scan goes on. */
  private final class Cut {
    final long[] sides = new long[2 * (classes + 1)];
    int left;
    double point;

    void moveHere(int left, double lower, double higher) {
      System.arraycopy(BlockScanner.this.sides, 0, sides, 0, sides.length);
      this.left = left;
      point = pointBetween(lower, higher);
    }
  }

  BlockScanner(Columns columns, Units units, J48 options) {
    super(columns, options, columns.size / Blocks.widthFor(columns.classes) + 2);
    this.units = units;
    blockAt = new int[ceilings.length];
    rowsBefore = new int[ceilings.length];
    cutsBefore = new int[ceilings.length];
    valueBefore = new double[ceilings.length];
    unitsBefore = new long[ceilings.length * classes];
    sides = new long[2 * (classes + 1)];
    counts = new Counts(2, classes);
    best = new Cut();
    lopsided = new Cut();
  }

  /**
   * Null if surely no cut is worth its cost. Cuts that gain {@code margin} less than the best are
   * skipped, so a wider margin is slower, and more often sure.
   */
  Split scan(int attribute, Blocks blocks, Counts node, Rounding rounding, double margin) {
    this.blocks = blocks;
    this.rounding = rounding;
    leastPerSide = leastPerSide(node, node.rows);
    if (Double.isInfinite(leastPerSide) || saveCheckpoints() == 0) {
      return null;
    }
    double slack = 2 * rounding.ofSum;
    enough = leastPerSide + slack;
    tooLight = leastPerSide - slack;
    int fewest = cutsLeaving(enough);
    int most = slack == 0 ? fewest : cutsLeaving(tooLight);
    if (most == 0) {
      return null;
    }
    double cost = costOf(Math.max(fewest, 1), node.total());
    double costSlack = costOf(most, node.total()) - cost + 4 * cost * rounding.ofSum / node.total();
    entropy = CRITERION.oldEnt(node);
    double floor = bound(node, node.total(), node.rows, cost - costSlack - margin, margin);
    return judge(attribute, node, floor, most, cost, costSlack);
  }

  private int saveCheckpoints() {
    int[] sizes = blocks.sizes;
    double[] ends = blocks.ends;
    int saved = 0;
    int rows = 0;
    int cuts = 0;
    double last = Double.POSITIVE_INFINITY;
    Arrays.fill(unitsBefore, 0, classes, 0);
    for (int block = 0; block < sizes.length; block++) {
      if (sizes[block] == 0) {
        continue;
      }
      int own = blocks.innerCuts[block] + (areApart(last, ends[2 * block]) ? 1 : 0);
      int before = saved * classes;
      if (own > 0) {
        blockAt[saved] = block;
        rowsBefore[saved] = rows;
        cutsBefore[saved] = cuts;
        valueBefore[saved++] = last;
      }
      for (int label = 0; label < classes; label++) {
        unitsBefore[saved * classes + label] =
            unitsBefore[before + label] + blocks.units[block * classes + label];
      }
      rows += sizes[block];
      cuts += own;
      last = ends[2 * block + 1];
    }
    stretches = saved;
    cutsBefore[saved] = cuts;
    return cuts;
  }

  @Override
  double leftOf(int checkpoint, int label) {
    return units.unit * unitsBefore[checkpoint * classes + label];
  }

  @Override
  boolean isTried(int checkpoint) {
    long left = totalBefore(checkpoint);
    return areApart(valueBefore[checkpoint], blocks.ends[2 * blockAt[checkpoint]])
        && reaches(Math.min(left, totalBefore(stretches) - left), enough);
  }

  private long totalBefore(int checkpoint) {
    long total = 0;
    for (int label = 0; label < classes; label++) {
      total += unitsBefore[checkpoint * classes + label];
    }
    return total;
  }

  private boolean reaches(long side, double weight) {
    return Utils.grOrEq(units.unit * side, weight);
  }

  /** The number of cuts that leave this weight on both sides. */
  private int cutsLeaving(double weight) {
    long total = totalBefore(stretches);
    int notHeavyOnTheLeft = cutsWhile(left -> !reaches(left, weight));
    return Math.max(0, cutsWhile(left -> reaches(total - left, weight)) - notHeavyOnTheLeft);
  }

  /** The number of cuts from the first whose left sides pass a test. */
  private int cutsWhile(LongPredicate passes) {
    int stretch = Columns.countWhile(stretches, at -> passes.test(totalBefore(at))) - 1;
    if (stretch < 0) {
      return 0;
    }
    int cuts = cutsBefore[stretch];
    long left = totalBefore(stretch);
    double lower = valueBefore[stretch];
    int start = blockAt[stretch] * blocks.width;
    for (int at = start; at < start + blocks.sizes[blockAt[stretch]] && passes.test(left); at++) {
      cuts += areApart(lower, blocks.values[at]) ? 1 : 0;
      lower = blocks.values[at];
      left += units.ofRow[blocks.rows[at]];
    }
    return cuts;
  }

  /**
   * Weka takes a cut only if it beats the last one taken by over 1e-6, so a skipped or doubtful cut
   * could have blocked a later one. But once a cut surely beats the floor and all cuts before it by
   * that much, Weka takes it whatever came before.
   */
  private Split judge(int attribute, Counts node, double floor, int cuts, double cost, double costSlack) {
    boolean isSure = floor <= 0;
    double bestGain = 0;
    double bestSlack = 0;
    // Weka's best gain so far lies between these.
    double low = 0;
    double high = Math.max(floor, 0);
    long lightest = Long.MAX_VALUE;
    best.left = 0;
    for (int stretch = 0; stretch < stretches; stretch++) {
      if (ceilings[stretch] < floor) {
        continue;
      }
      restore(stretch);
      double lower = valueBefore[stretch];
      int start = blockAt[stretch] * blocks.width;
      for (int at = start; at < start + blocks.sizes[blockAt[stretch]]; at++) {
        double higher = blocks.values[at];
        long side = Math.min(sides[classes], sides[2 * classes + 1]);
        if (areApart(lower, higher) && reaches(side, tooLight)) {
          int left = rowsBefore[stretch] + at - start;
          counts.setFrom(sides, units.unit);
          double gain = CRITERION.splitCritValue(counts, node.total(), entropy);
          double slack = rounding.ofGain(counts, gain);
          boolean isTried = reaches(side, enough);
          double rise = gain - (isSure ? bestGain : high);
          double riseSlack = slack + (isSure ? bestSlack : 0);
          if (isSure && best.left > 0 && gain > 0 && Math.abs(rise - Utils.SMALL) < riseSlack) {
            riseSlack = rounding.ofRise(best.sides, sides, units.unit, left - best.left, rise);
          }
          if (isTried && rise - riseSlack > Utils.SMALL) {
            isSure = true;
            bestGain = gain;
            bestSlack = slack;
            best.moveHere(left, lower, higher);
          } else if (rise + riseSlack > Utils.SMALL) {
            isSure = false;
          }
          high = Math.max(high, gain + slack);
          low = isTried ? Math.max(low, gain - slack - Utils.SMALL) : low;
          if (gain + slack >= floor && side < lightest) {
            lightest = side;
            lopsided.moveHere(left, lower, higher);
          }
        }
        shift(blocks.rows[at]);
        lower = higher;
      }
    }
    double gain = (isSure ? bestGain : (low + high) / 2) - cost;
    double slack = (isSure ? bestSlack : (high - low) / 2 + LAST_BITS) + costSlack;
    if (Utils.smOrEq(gain + slack, 0) || (isSure ? best.left == 0 : lightest == Long.MAX_VALUE)) {
      return null;
    }
    Cut cut = isSure ? best : lopsided;
    Split split = new Split(attribute, 2, true, cuts, gain);
    split.gainSlack = slack;
    split.isSure = isSure;
    split.left = cut.left;
    split.point = cut.point;
    split.counts = units.counts(cut.sides, classes, node.rows);
    return split;
  }

  private void restore(int checkpoint) {
    for (int label = 0; label < classes; label++) {
      sides[label] = unitsBefore[checkpoint * classes + label];
      sides[classes + 1 + label] = unitsBefore[stretches * classes + label] - sides[label];
    }
    sides[classes] = totalBefore(checkpoint);
    sides[2 * classes + 1] = totalBefore(stretches) - sides[classes];
  }

  /** Moves a row from the right side to the left. */
  private void shift(int row) {
    long weight = units.ofRow[row];
    sides[columns.labels[row]] += weight;
    sides[classes] += weight;
    sides[classes + 1 + columns.labels[row]] -= weight;
    sides[2 * classes + 1] -= weight;
  }
}
