package wekabridge.fast;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import weka.classifiers.trees.J48;
import weka.core.Utils;

/**
 * Grows C4.5's tree on {@link Blocks}, without Weka's order of rows. Only the leaves keep rows.
 *
 * <p>With whole weights no sum depends on that order, and the tree is Weka's. With other weights it
 * has Weka's tests, and counts that may differ in their last bits, or else a {@link Doubt} is thrown.
 */
final class BlockGrower {
  /** How far below its best cut an attribute is scanned at first. It must be above Weka's 1e-6. */
  private static final double FIRST_MARGIN = 4e-6;
  private static final int MARGIN_GROWTH = 8;
  /** No gain is larger, so a scan with this margin skips nothing. */
  private static final double WIDEST_MARGIN = 32;
  /** About how many rows a scan passes in the time that dealing takes for one. */
  private static final int SCAN_SPEED = 8;

  private final Columns columns;
  private final J48 options;
  private final Units units;
  private final Selection selection;
  private final int[] predictors;
  private final int[] numeric;
  private final Map<Thread, BlockScanner> scanners = new ConcurrentHashMap<>();
  /** Which part each row goes to while a node is being divided. Otherwise 0, the heir's number. */
  private final int[] partOfRow;

  BlockGrower(Columns columns, J48 options) {
    this.columns = columns;
    this.options = options;
    units = new Units(columns);
    selection = new Selection(columns, options);
    predictors = columns.predictors();
    numeric = columns.numericPredictors();
    partOfRow = new int[columns.size];
  }

  /** A missing value would part a row's weight. Without a numeric column, there is nothing to gain. */
  static boolean handles(Columns columns) {
    return columns.lacksNoPredictor() && columns.numericPredictors().length > 0;
  }

  Node grow() throws InterruptedException {
    columns.sort();
    int[] rows = columns.labelledRows();
    Node root = new Node(countsOf(rows, null, 1));
    root.rows = Rows.weighed(rows, columns.weights);
    if (selection.mayDivide(root.counts)) {
      Blocks[] byValue = new Blocks[columns.values.length];
      SpareCores.share(
          numeric.length,
          rows.length,
          at -> byValue[numeric[at]] = new Blocks(columns, units, numeric[at], rows.length));
      grow(root, byValue);
    }
    return root;
  }

  /** By the labels of a nominal column, or as one branch if that is null. */
  private Counts countsOf(int[] rows, double[] column, int branches) {
    int width = columns.classes + 1;
    long[] table = new long[branches * width];
    for (int row : rows) {
      int start = column == null ? 0 : width * (int) column[row];
      table[start + columns.labels[row]] += units.ofRow[row];
      table[start + width - 1] += units.ofRow[row];
    }
    return units.counts(table, columns.classes, rows.length);
  }

  /** It goes on with the heir, and calls itself only for the smaller children. */
  private void grow(Node node, Blocks[] byValue) throws InterruptedException {
    while (node != null) {
      int size = node.counts.rows;
      int[] rows = numeric.length < predictors.length ? byValue[numeric[0]].slice(0, size) : null;
      Split split = choose(node.counts, byValue, rows);
      if (split == null) {
        node.rows = Rows.weighed(byValue[numeric[0]].slice(0, size), columns.weights);
        return;
      }
      selection.adopt(node, split);
      node.rows = null;
      node = divide(node, byValue, rows);
    }
  }

  private Split choose(Counts node, Blocks[] byValue, int[] rows) throws InterruptedException {
    Rounding rounding = new Rounding(node);
    Split[] candidates = new Split[predictors.length];
    for (double margin = FIRST_MARGIN; ; margin *= MARGIN_GROWTH) {
      double now = margin;
      SpareCores.share(
          predictors.length,
          node.rows / SCAN_SPEED,
          at -> {
            if (now == FIRST_MARGIN || candidates[at] != null && !candidates[at].isSure) {
              candidates[at] = bestOn(predictors[at], node, byValue, rows, rounding, now);
            }
          });
      try {
        return selection.bestOf(candidates, split -> rate(split, node.total(), rounding));
      } catch (Doubt doubt) {
        if (margin > WIDEST_MARGIN) {
          throw doubt;
        }
      }
    }
  }

  private Split bestOn(
      int attribute, Counts node, Blocks[] byValue, int[] rows, Rounding rounding, double margin) {
    if (columns.isNumeric(attribute)) {
      return scanners
          .computeIfAbsent(Thread.currentThread(), thread -> new BlockScanner(columns, units, options))
          .scan(attribute, byValue[attribute], node, rounding, margin);
    }
    int labels = columns.header.attribute(attribute).numValues();
    Counts counts = countsOf(rows, columns.values[attribute], labels);
    Split split = selection.byLabel(attribute, counts, node.total());
    if (split != null) {
      split.gainSlack = rounding.ofGain(counts, split.gain);
    }
    return split;
  }

  private static void rate(Split split, double nodeWeight, Rounding rounding) {
    split.gainRatio = Selection.GAIN_RATIO.splitCritValue(split.counts, nodeWeight, split.gain);
    split.ratioSlack = rounding.ofRatio(split, Selection.GAIN_RATIO.splitEnt(split.counts));
  }

  /**
   * Makes the children, and grows all but the one with most rows. If that heir may grow too, it is
   * returned, and {@code byValue} has become its own.
   */
  private Node divide(Node node, Blocks[] byValue, int[] rows) throws InterruptedException {
    Split split = node.split;
    int size = node.counts.rows;
    Rows[] parts = new Rows[split.branches];
    int[] sizes = {split.left, size - split.left};
    if (!split.isNumeric) {
      parts = split.divide(Rows.weighed(rows, columns.weights), columns, null);
      sizes = Arrays.stream(parts).mapToInt(Rows::size).toArray();
    }
    int heir = Utils.maxIndex(sizes);
    node.children = new Node[split.branches];
    int[] growing = new int[split.branches + 1];
    int[] leaving = new int[size - sizes[heir]];
    for (int branch = 0, gone = 0; branch < split.branches; branch++) {
      Node child = new Node(node.counts.branch(branch, sizes[branch]));
      node.children[branch] = child;
      int part = branch == heir ? 0 : branch + 1;
      growing[part] = selection.mayDivide(child.counts) ? sizes[branch] : 0;
      child.rows = parts[branch];
      if (split.isNumeric && (branch != heir || growing[part] == 0)) {
        int from = branch * split.left;
        int[] numbers = byValue[split.attribute].slice(from, from + sizes[branch]);
        child.rows = Rows.weighed(numbers, columns.weights);
      }
      for (int at = 0; branch != heir && at < sizes[branch]; at++) {
        leaving[gone++] = child.rows.numbers[at];
        partOfRow[child.rows.numbers[at]] = part;
      }
    }
    Blocks[][] partsByValue = handDown(byValue, growing, leaving);
    for (int part = 1; part < growing.length; part++) {
      if (growing[part] > 0) {
        grow(node.children[part - 1], partsByValue[part]);
        partsByValue[part] = null;
      }
    }
    return growing[0] > 0 ? node.children[heir] : null;
  }

  private Blocks[][] handDown(Blocks[] byValue, int[] growing, int[] leaving)
      throws InterruptedException {
    Garbage.collectIfDueAndLarge((long) (Integer.BYTES + Double.BYTES) * numeric.length * leaving.length);
    Blocks[][] partsByValue = new Blocks[growing.length][];
    boolean anyGrows = false;
    for (int part = 0; part < growing.length; part++) {
      partsByValue[part] = part == 0 ? byValue : growing[part] > 0 ? new Blocks[byValue.length] : null;
      anyGrows |= growing[part] > 0;
    }
    SpareCores.share(
        anyGrows ? numeric.length : 0,
        leaving.length,
        at -> {
          Blocks[] parts = byValue[numeric[at]].divide(growing, partOfRow, leaving);
          for (int part = 0; part < parts.length; part++) {
            if (partsByValue[part] != null) {
              partsByValue[part][numeric[at]] = parts[part];
            }
          }
        });
    for (int row : leaving) {
      partOfRow[row] = 0;
    }
    return partsByValue;
  }
}
