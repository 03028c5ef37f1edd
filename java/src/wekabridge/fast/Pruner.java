package wekabridge.fast;

import java.util.Arrays;
import java.util.function.Function;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.Stats;
import weka.core.Utils;

/** C4.5's pruning: by a pessimistic estimate of the errors, with subtree raising. */
final class Pruner {
  /** A smaller tree wins unless it is expected to make this many more errors. */
  private static final double TOLERATED_ERRORS = 0.1;

  private final Columns columns;
  private final J48 options;
  /** Each row's leaf in the subtree last pruned. Null if missing values can part a row. */
  private final Node[] leafOfRow;

  Pruner(Columns columns, J48 options) {
    this.columns = columns;
    this.options = options;
    leafOfRow = columns.lacksNoPredictor() ? new Node[columns.size] : null;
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
      double asRaised = options.getSubtreeRaising() ? errorsIfRaised(largest, node) : Double.MAX_VALUE;
      double asLeaf = errorsOf(node.counts);
      double asTree = errorsBelow(node, leaf -> leaf.counts);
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

  private double errorsBelow(Node node, Function<Node, Counts> countsOf) {
    if (node.isLeaf()) {
      return errorsOf(countsOf.apply(node));
    }
    double errors = 0;
    for (Node child : node.children) {
      errors += errorsBelow(child, countsOf);
    }
    return errors;
  }

  /** The errors of a child if it were given all the rows of its parent. */
  private double errorsIfRaised(Node child, Node parent) throws InterruptedException {
    if (leafOfRow == null) {
      return errorsOn(child, parent.rows);
    }
    SpareCores.stopIfInterrupted();
    emptyLeaves(child);
    // Most rows are the child's own, and their leaves are known. Only the others must descend.
    double[] column = columns.values[parent.split.attribute];
    for (int at = 0; at < parent.rows.size(); at++) {
      int row = parent.rows.numbers[at];
      Node own = parent.children[parent.split.branchOf(column[row])];
      if (own.isLeaf()) {
        leafOfRow[row] = own;
      }
      Node leaf = own == child ? leafOfRow[row] : child;
      while (!leaf.isLeaf()) {
        leaf = leaf.children[leaf.split.branchOf(columns.values[leaf.split.attribute][row])];
      }
      leaf.ifRaised.add(0, columns.labels[row], parent.rows.weights[at]);
    }
    return errorsBelow(child, leaf -> leaf.ifRaised);
  }

  private void emptyLeaves(Node node) {
    if (node.isLeaf()) {
      node.ifRaised = new Counts(1, columns.classes);
    } else {
      Arrays.stream(node.children).forEach(this::emptyLeaves);
    }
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
