package wekabridge.fast;

import weka.classifiers.trees.J48;

/** Grows C4.5's tree with Weka's order of rows. Each column is sorted once, and handed down. */
final class RowGrower {
  private final Columns columns;
  private final Selection selection;
  private final SplitChooser chooser;
  /** Where each row goes in the node that is being divided. */
  private final int[] branchOfRow;

  RowGrower(Columns columns, J48 options) {
    this.columns = columns;
    selection = new Selection(columns, options);
    chooser = new SplitChooser(columns, options, selection);
    branchOfRow = new int[columns.size];
  }

  Node grow() throws InterruptedException {
    columns.sort();
    int[][] byValue = new int[columns.values.length][];
    for (int attribute = 0; attribute < byValue.length; attribute++) {
      byValue[attribute] = columns.isNumeric(attribute) ? columns.labelledByValue(attribute) : null;
    }
    Rows rows = Rows.weighed(columns.labelledRows(), columns.weights);
    Node root = new Node(Counts.of(rows, columns));
    if (selection.mayDivide(root.counts)) {
      grow(root, rows, byValue);
    }
    return root;
  }

  private void grow(Node node, Rows rows, int[][] byValue) throws InterruptedException {
    chooser.choose(node, rows, byValue);
    if (node.isLeaf()) {
      return;
    }
    Rows[] parts = node.split.divide(node.rows, columns, node.counts.shares());
    node.children = new Node[parts.length];
    int[][][] partsByValue = new int[parts.length][][];
    for (int branch = 0; branch < parts.length; branch++) {
      node.children[branch] = new Node(Counts.of(parts[branch], columns));
      boolean grows = selection.mayDivide(node.children[branch].counts);
      partsByValue[branch] = grows ? new int[byValue.length][] : null;
    }
    handDown(node, parts, byValue, partsByValue);
    for (int branch = 0; branch < parts.length; branch++) {
      Rows part = parts[branch];
      parts[branch] = null; // a deep tree would hold it for long
      if (partsByValue[branch] != null) {
        grow(node.children[branch], part, partsByValue[branch]);
      }
    }
  }

  /** Deals each sorted list to the children that will grow, and lets go of it. */
  private void handDown(Node node, Rows[] parts, int[][] byValue, int[][][] partsByValue)
      throws InterruptedException {
    Garbage.collectIfDueAndLarge((long) Integer.BYTES * byValue.length * node.rows.size());
    double[] column = columns.values[node.split.attribute];
    for (int row : node.rows.numbers) {
      branchOfRow[row] = node.split.branchOf(column[row]);
    }
    double[] shares = node.counts.shares();
    boolean isPlain = parts.length == 2 && !columns.hasMissing[node.split.attribute];
    SpareCores.share(
        byValue.length,
        node.rows.size(),
        attribute -> {
          if (byValue[attribute] != null) {
            int[][] lists = new int[parts.length][];
            for (int branch = 0; branch < parts.length; branch++) {
              if (partsByValue[branch] != null) {
                lists[branch] = new int[parts[branch].size()];
                partsByValue[branch][attribute] = lists[branch];
              }
            }
            if (isPlain && (lists[0] == null || lists[1] == null)) {
              pick(byValue[attribute], 0, lists[0]);
              pick(byValue[attribute], 1, lists[1]);
            } else if (isPlain) {
              part(byValue[attribute], lists[0], lists[1]);
            } else {
              deal(byValue[attribute], shares, lists);
            }
            byValue[attribute] = null;
          }
        });
  }

  /** For branch 0 or 1 of two. Every row is written, and only the wanted ones are kept. */
  private void pick(int[] sorted, int branch, int[] list) {
    for (int at = 0, filled = 0; list != null && filled < list.length; at++) {
      list[filled] = sorted[at];
      filled += 1 ^ branch ^ branchOfRow[sorted[at]];
    }
  }

  private void part(int[] sorted, int[] first, int[] second) {
    int at = 0;
    int seconds = 0;
    for (; at - seconds < first.length && seconds < second.length; at++) {
      int row = sorted[at];
      first[at - seconds] = row;
      second[seconds] = row;
      seconds += branchOfRow[row];
    }
    int[] unfilled = seconds < second.length ? second : first;
    int rest = sorted.length - at;
    System.arraycopy(sorted, at, unfilled, unfilled.length - rest, rest);
  }

  private void deal(int[] sorted, double[] shares, int[][] lists) {
    int[] filled = new int[lists.length];
    for (int row : sorted) {
      int own = branchOfRow[row];
      if (own == Split.UNKNOWN) {
        for (int branch = 0; branch < lists.length; branch++) {
          if (lists[branch] != null && Split.takesUnknowns(shares[branch])) {
            lists[branch][filled[branch]++] = row;
          }
        }
      } else if (lists[own] != null) {
        lists[own][filled[own]++] = row;
      }
    }
  }
}
