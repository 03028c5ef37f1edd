package wekabridge.fast;

import java.util.ArrayList;
import java.util.List;
import weka.classifiers.trees.J48;

/** Prunes a tree of {@link BlockGrower}. A raised subtree keeps its counts, and adds the new rows. */
final class BlockPruner extends Pruner {
  BlockPruner(Columns columns, J48 options) {
    super(columns, options);
  }

  @Override
  double errorsIfRaised(Node child, Node parent) throws InterruptedException {
    SpareCores.stopIfInterrupted();
    return errorsWith(child, rowsBelow(parent, child));
  }

  private double errorsWith(Node node, Rows more) {
    if (more.size() == 0) {
      return errorsBelow(node, leaf -> leaf.counts);
    }
    if (node.isLeaf()) {
      Counts counts = node.counts.merged();
      counts.addRows(0, more, columns.labels);
      return errorsOf(counts);
    }
    Rows[] parts = node.split.divide(more, columns, null);
    double errors = 0;
    for (int branch = 0; branch < parts.length; branch++) {
      errors += errorsWith(node.children[branch], parts[branch]);
    }
    return errors;
  }

  @Override
  void raise(Node child, Node parent) {
    add(child, rowsBelow(parent, child));
    parent.split = child.split;
    parent.children = child.children;
    parent.counts = child.counts;
    parent.rows = child.rows;
  }

  private void add(Node node, Rows more) {
    if (more.size() == 0) {
      return;
    }
    if (node.isLeaf()) {
      node.counts.addRows(0, more, columns.labels);
      node.rows = Rows.joined(List.of(node.rows, more));
      node.isEmpty &= node.counts.isEmpty();
      return;
    }
    Rows[] parts = node.split.divide(more, columns, null);
    for (int branch = 0; branch < parts.length; branch++) {
      node.counts.addRows(branch, parts[branch], columns.labels);
      add(node.children[branch], parts[branch]);
    }
  }

  @Override
  Rows rowsAsLeaf(Node node) {
    return rowsBelow(node, null);
  }

  static Rows rowsBelow(Node node, Node except) {
    List<Rows> parts = new ArrayList<>();
    collect(node, except, parts);
    return Rows.joined(parts);
  }

  private static void collect(Node node, Node except, List<Rows> parts) {
    if (node.isLeaf()) {
      parts.add(node.rows);
      return;
    }
    for (Node child : node.children) {
      if (child != except) {
        collect(child, except, parts);
      }
    }
  }
}
