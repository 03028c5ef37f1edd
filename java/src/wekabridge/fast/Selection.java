package wekabridge.fast;

import java.util.function.Consumer;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.GainRatioSplitCrit;
import weka.core.Utils;

/** Chooses a node's test as C4.5 does: the best gain ratio among those of at least average gain. */
final class Selection {
  static final GainRatioSplitCrit GAIN_RATIO = new GainRatioSplitCrit();

  private final Columns columns;
  private final J48 options;
  /** Whether each attribute enters the average gain. One with very many labels does not. */
  private final boolean[] isAveraged;

  Selection(Columns columns, J48 options) {
    this.columns = columns;
    this.options = options;
    isAveraged = new boolean[columns.values.length];
    boolean anyAveraged = false;
    int[] predictors = columns.predictors();
    for (int attribute : predictors) {
      int labels = columns.header.attribute(attribute).numValues();
      isAveraged[attribute] = columns.isNumeric(attribute) || Utils.sm(labels, 0.3 * columns.size);
      anyAveraged |= isAveraged[attribute];
    }
    for (int attribute : predictors) {
      isAveraged[attribute] |= !anyAveraged;
    }
  }

  boolean mayDivide(Counts node) {
    double slack = node.slackOf(node.total());
    Doubt.unlessClear(2 * options.getMinNumObj() - node.total() - Utils.SMALL, slack);
    if (Utils.sm(node.total(), 2 * options.getMinNumObj()) || node.hasOneClass()) {
      return false;
    }
    Doubt.unlessClear(node.errors() - Utils.SMALL, 2 * slack);
    return !Utils.eq(node.total(), node.numCorrect());
  }

  /** Null unless two labels have enough weight. */
  Split byLabel(int attribute, Counts counts, double nodeWeight) {
    for (double weight : counts.branchTotals()) {
      Doubt.unlessClear(options.getMinNumObj() - weight - Utils.SMALL, counts.slackOf(weight));
    }
    if (!counts.check(options.getMinNumObj())) {
      return null;
    }
    double gain = CutScanner.CRITERION.splitCritValue(counts, nodeWeight);
    Split split = new Split(attribute, counts.numBags(), false, counts.numBags(), gain);
    split.counts = counts;
    return split;
  }

  /**
   * Null if no split is of use. {@code rate} gives a split its gain ratio, and is called only for
   * those that need one.
   */
  Split bestOf(Split[] candidates, Consumer<Split> rate) {
    double lowSum = 0;
    double highSum = 0;
    int fewest = 0;
    int most = 0;
    for (Split split : candidates) {
      if (split != null && isAveraged[split.attribute]) {
        lowSum += split.surelyCounts() ? split.gain - split.gainSlack : 0;
        highSum += split.gain + split.gainSlack;
        fewest += split.surelyCounts() ? 1 : 0;
        most++;
      }
    }
    double lowBar = Math.min(lowSum / most, lowSum / Math.max(fewest, 1)) - 1e-3;
    double highBar =
        fewest == 0 ? Double.POSITIVE_INFINITY : Math.max(highSum / fewest, highSum / most) - 1e-3;
    Split best = null;
    boolean isSure = true;
    // Weka's best ratio so far lies between these.
    double low = 0;
    double high = 0;
    for (Split split : candidates) {
      if (most == 0 || split == null || split.gain + split.gainSlack < lowBar) {
        continue;
      }
      rate.accept(split);
      boolean competes = split.isSure && split.surelyCounts() && split.gain - split.gainSlack >= highBar;
      if (competes && Utils.gr(split.gainRatio - split.ratioSlack, high)) {
        best = split;
        isSure = true;
        low = split.gainRatio - split.ratioSlack;
        high = split.gainRatio + split.ratioSlack;
      } else if (Utils.gr(split.gainRatio + split.ratioSlack, low)) {
        isSure = false;
        high = Math.max(high, split.gainRatio + split.ratioSlack);
      }
    }
    if (!isSure) {
      throw new Doubt();
    }
    return best;
  }

  /** Makes a leaf an inner node that has no children yet. */
  void adopt(Node node, Split split) {
    split.nodeWeight = node.counts.total();
    node.split = split;
    node.counts = split.counts;
    if (split.isNumeric && !options.getDoNotMakeSplitPointActualValue()) {
      split.point = columns.valueAtMost(split.attribute, split.point);
    }
  }
}
