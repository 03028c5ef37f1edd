package wekabridge.fast;

import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.Stats;
import weka.core.Utils;

/** C4.5's pruning: by a pessimistic estimate of the errors, with subtree raising. */
final class Pruner {
  /** A smaller tree wins unless it is expected to make this many more errors. */
  private static final double TOLERATED_ERRORS = 0.1;

  private final Columns columns;
  private final J48 options;

  Pruner(Columns columns, J48 options) {
    this.columns = columns;
    this.options = options;
  }

  void simplify(Node root) throws InterruptedException {
    if (options.getCollapseTree()) {
      collapse(root);
    }
    if (!options.getUnpruned()) {
      prune(root);
    }
  }

  /** Drops the subtrees that get no more training rows right than a leaf. Returns their errors. */
  private static double collapse(Node node) {
    double asLeaf = node.counts.numIncorrect();
    if (node.isLeaf()) {
      return asLeaf;
    }
    double asGrown = 0;
    for (Node child : node.children) {
      asGrown += collapse(child);
    }
    if (asGrown >= asLeaf - 1e-3) {
      node.makeLeaf();
    }
    return asGrown;
  }

  private void prune(Node node) throws InterruptedException {
    while (!node.isLeaf()) {
      for (Node child : node.children) {
        prune(child);
      }
      Node largest = node.children[node.counts.maxBag()];
      double asRaised = options.getSubtreeRaising() ? errorsOn(largest, node.rows) : Double.MAX_VALUE;
      double asLeaf = errorsOf(node.counts);
      double asTree = errorsBelow(node);
      if (isNoWorse(asLeaf, asTree) && isNoWorse(asLeaf, asRaised)) {
        node.makeLeaf();
      } else if (isNoWorse(asRaised, asTree)) {
        node.split = largest.split;
        node.children = largest.children;
        refill(node, node.rows);
      } else {
        return;
      }
    }
  }

  private static boolean isNoWorse(double simpler, double other) {
    return Utils.smOrEq(simpler, other + TOLERATED_ERRORS);
  }

  private double errorsOf(Counts leaf) {
    double wrong = leaf.numIncorrect();
    return Utils.eq(leaf.total(), 0)
        ? 0
        : wrong + Stats.addErrs(leaf.total(), wrong, options.getConfidenceFactor());
  }

  private double errorsBelow(Node node) {
    if (node.isLeaf()) {
      return errorsOf(node.counts);
    }
    double errors = 0;
    for (Node child : node.children) {
      errors += errorsBelow(child);
    }
    return errors;
  }

  /** The errors of a subtree if it were given other rows. */
  private double errorsOn(Node node, Rows rows) throws InterruptedException {
    SpareCores.stopIfInterrupted();
    if (node.isLeaf()) {
      return errorsOf(Counts.of(rows, columns));
    }
    boolean needsShares = columns.hasMissing[node.split.attribute];
    double[] shares = needsShares ? node.split.count(rows, columns).shares() : null;
    Rows[] parts = node.split.divide(rows, columns, shares);
    double errors = 0;
    for (int branch = 0; branch < parts.length; branch++) {
      errors += errorsOn(node.children[branch], parts[branch]);
    }
    return errors;
  }

  /** Gives a raised subtree its new rows. A leaf may cease to be empty, but never becomes so. */
  private void refill(Node node, Rows rows) {
    if (node.isLeaf()) {
      node.counts = Counts.of(rows, columns);
      node.isEmpty &= Utils.eq(node.counts.total(), 0);
      return;
    }
    node.rows = rows;
    node.counts = node.split.count(rows, columns);
    Rows[] parts = node.split.divide(rows, columns, node.counts.shares());
    for (int branch = 0; branch < parts.length; branch++) {
      refill(node.children[branch], parts[branch]);
    }
  }
}
