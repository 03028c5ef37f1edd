package wekabridge.fast;

/** A node of a tree that is being grown or pruned. */
final class Node {
  /** Both are null in a leaf. */
  Split split;
  Node[] children;
  Counts counts;
  /** The rows that reached an inner node, for raising a subtree into its place. */
  Rows rows;
  boolean isEmpty;
  /** What a leaf would hold if the subtree that it is in were raised. */
  Counts ifRaised;

  boolean isLeaf() {
    return split == null;
  }

  void makeLeaf() {
    split = null;
    children = null;
    rows = null;
    counts = counts.merged();
  }
}
