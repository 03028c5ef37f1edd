package wekabridge.fast;

import java.util.Arrays;
import weka.classifiers.trees.J48;

/** Prunes a tree of {@link RowGrower}. A raised subtree counts all its rows again, in Weka's order. */
final class RowPruner extends Pruner {
  /** Each row's leaf in the subtree last pruned. Null if missing values can part a row. */
  private final Node[] leafOfRow;

  RowPruner(Columns columns, J48 options) {
    super(columns, options);
    leafOfRow = columns.lacksNoPredictor() ? new Node[columns.size] : null;
  }

  @Override
  double errorsIfRaised(Node child, Node parent) throws InterruptedException {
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
      Node leaf = (own == child ? leafOfRow[row] : child).leafOf(row, columns);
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

  @Override
  void raise(Node child, Node parent) {
    parent.split = child.split;
    parent.children = child.children;
    refill(parent, parent.rows);
  }

  @Override
  Rows rowsAsLeaf(Node node) {
    return null;
  }

  /** Gives a raised subtree its new rows. A leaf may cease to be empty, but never becomes so. */
  private void refill(Node node, Rows rows) {
    if (node.isLeaf()) {
      node.counts = Counts.of(rows, columns);
      node.isEmpty &= node.counts.isEmpty();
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
