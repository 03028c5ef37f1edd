package wekabridge.fast;

import java.util.function.Function;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.Stats;
import weka.core.Utils;

/** C4.5's pruning: by a pessimistic estimate of the errors, with subtree raising. */
abstract class Pruner {
  /** A smaller tree wins unless it is expected to make this many more errors. */
  private static final double TOLERATED_ERRORS = 0.1;

  final Columns columns;

  private final J48 options;
  /**
   * Bounds the error of the difference between two estimates, in errors of a sum of the node's rows.
   * A leaf's estimate rises by under 2 with its weight, and by under 3 - 4 ln CF with its errors,
   * which are the difference of two sums. Its formula and the sum over the leaves add under 6.
   */
  private final double steepness;

  Pruner(Columns columns, J48 options) {
    this.columns = columns;
    this.options = options;
    steepness = 2 * (2 + 2 * (3 - 4 * Math.log(options.getConfidenceFactor())) + 6);
  }

  /** The errors of a child if it were given all the rows of its parent. */
  abstract double errorsIfRaised(Node child, Node parent) throws InterruptedException;

  /** Puts a child's subtree in the place of its parent, with all the parent's rows. */
  abstract void raise(Node child, Node parent);

  /** The rows that a node keeps when it becomes a leaf. */
  abstract Rows rowsAsLeaf(Node node);

  final void simplify(Node root) throws InterruptedException {
    if (options.getCollapseTree()) {
      collapse(root);
    }
    if (!options.getUnpruned()) {
      prune(root);
    }
  }

  /** Drops the subtrees that get no more training rows right than a leaf. Returns their errors. */
  private double collapse(Node node) {
    double asLeaf = node.counts.errors();
    if (node.isLeaf()) {
      return asLeaf;
    }
    double asGrown = 0;
    for (Node child : node.children) {
      asGrown += collapse(child);
    }
    Doubt.unlessClear(asGrown - asLeaf + 1e-3, 8 * node.counts.slackOf(node.counts.total()));
    if (asGrown >= asLeaf - 1e-3) {
      node.makeLeaf(rowsAsLeaf(node));
    }
    return asGrown;
  }

  private void prune(Node node) throws InterruptedException {
    while (!node.isLeaf()) {
      for (Node child : node.children) {
        prune(child);
      }
      Node largest = node.children[node.counts.heaviestBranch()];
      double asRaised = options.getSubtreeRaising() ? errorsIfRaised(largest, node) : Double.MAX_VALUE;
      double asLeaf = errorsOf(node.counts);
      double asTree = errorsBelow(node, leaf -> leaf.counts);
      double slack = steepness * node.counts.slackOf(node.counts.total());
      if (isNoWorse(asLeaf, asTree, slack) && isNoWorse(asLeaf, asRaised, slack)) {
        node.makeLeaf(rowsAsLeaf(node));
      } else if (isNoWorse(asRaised, asTree, slack)) {
        raise(largest, node);
      } else {
        return;
      }
    }
  }

  private static boolean isNoWorse(double simpler, double other, double slack) {
    Doubt.unlessClear(simpler - other - TOLERATED_ERRORS - Utils.SMALL, slack);
    return Utils.smOrEq(simpler, other + TOLERATED_ERRORS);
  }

  final double errorsOf(Counts leaf) {
    double wrong = leaf.errors();
    return leaf.isEmpty() ? 0 : wrong + Stats.addErrs(leaf.total(), wrong, options.getConfidenceFactor());
  }

  final double errorsBelow(Node node, Function<Node, Counts> countsOf) {
    if (node.isLeaf()) {
      return errorsOf(countsOf.apply(node));
    }
    double errors = 0;
    for (Node child : node.children) {
      errors += errorsBelow(child, countsOf);
    }
    return errors;
  }
}
