package wekabridge.fast;

/** A node of a tree that is being grown or pruned. */
final class Node {
  /** Both are null in a leaf. */
  Split split;
  Node[] children;
  Counts counts;
  /** Its rows, for raising a subtree. One grower keeps those of inner nodes, the other of leaves. */
  Rows rows;
  boolean isEmpty;
  /** What a leaf would hold if the subtree that it is in were raised. */
  Counts ifRaised;

  Node(Counts counts) {
    this.counts = counts;
    isEmpty = counts.isEmpty();
  }

  boolean isLeaf() {
    return split == null;
  }

  /** For a row that lacks no value. */
  Node leafOf(int row, Columns columns) {
    Node node = this;
    while (!node.isLeaf()) {
      node = node.children[node.split.branchOf(columns.values[node.split.attribute][row])];
    }
    return node;
  }

  void makeLeaf(Rows kept) {
    split = null;
    children = null;
    rows = kept;
    counts = counts.merged();
  }
}
