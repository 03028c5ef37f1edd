package wekabridge.fast;

import java.util.stream.IntStream;
import weka.core.Utils;

/** Checks that each leaf of a tree of {@link BlockGrower} names the class that Weka's would. */
final class LeafClasses {
  /** A smaller lead could vanish when Laplace's correction adds 1. */
  private static final double LAPLACE_LEAD = 1e-14;

  private LeafClasses() {}

  /** Throws a {@link Doubt} otherwise. An empty leaf answers with the counts of its parent. */
  static void requireClear(Node node, int[] labels) {
    boolean answers = node.isLeaf();
    for (int branch = 0; !node.isLeaf() && branch < node.children.length; branch++) {
      if (node.children[branch].isEmpty) {
        answers = true;
      } else {
        requireClear(node.children[branch], labels);
      }
    }
    if (answers && node.counts.grain > 0) {
      requireLeadOrTie(node, labels);
    }
  }

  /**
   * A tree's vote needs a lead of 1e-6 in probability, and its likeliest class needs any lead. Both go
   * to the first of classes that tie to the last bit.
   */
  private static void requireLeadOrTie(Node node, int[] labels) {
    double[] weights = node.counts.classTotals();
    double total = node.counts.total();
    double lead = 2 * Utils.SMALL * total + 2 * node.counts.slackOf(total) + LAPLACE_LEAD;
    int leader = Utils.maxIndex(weights);
    for (int label = 0; label < weights.length; label++) {
      if (label != leader && weights[leader] - weights[label] <= lead) {
        Rows rows = BlockPruner.rowsBelow(node, null);
        if (weights[label] != weights[leader]
            || sumInAnyOrder(rows, labels, label) != sumInAnyOrder(rows, labels, leader)) {
          throw new Doubt();
        }
      }
    }
  }

  /** Weka's sum of a class, which is known if it has two rows or all weigh the same. Else NaN. */
  private static double sumInAnyOrder(Rows rows, int[] labels, int label) {
    int[] own = IntStream.range(0, rows.size()).filter(at -> labels[rows.numbers[at]] == label).toArray();
    double sum = 0;
    for (int at : own) {
      sum += own.length <= 2 || rows.weights[at] == rows.weights[own[0]] ? rows.weights[at] : Double.NaN;
    }
    return sum;
  }
}
