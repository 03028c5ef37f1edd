package wekabridge.fast;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.stream.IntStream;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;
import weka.core.Utils;

/** Grows REPTree's nodes for a numeric class, tree after tree, on columns that are sorted once. */
final class RegressionGrower {
  private final Columns columns;
  private final int[] predictors;
  private final Constructor<?> newNode;
  /** The orders in which the predictors go through the rows. The first also sums up a node. */
  private final int[][] rootOrders;
  /** For each predictor, which order is its own. Complete nominal columns have one in common. */
  private final int[] orderOf;
  private final int[] branchOfRow;

  // For the tree that is growing.
  private REPTree owner;
  private Instances header;
  private double leastVariance;
  private double[] targets;
  /** In the node that is growing. A row that lacks a tested value has only a part of its weight. */
  private double[] weights;

  RegressionGrower(Columns columns) throws ReflectiveOperationException, InterruptedException {
    this.columns = columns;
    predictors = columns.predictors();
    newNode = REPTree.class.getDeclaredField("m_Tree").getType().getDeclaredConstructor(REPTree.class);
    newNode.setAccessible(true);
    branchOfRow = new int[columns.size];
    orderOf = new int[predictors.length];
    int orders = 0;
    for (int at = 0, common = -1; at < predictors.length; at++) {
      boolean isUnmoved = !columns.isNumeric(predictors[at]) && !columns.hasMissing[predictors[at]];
      orderOf[at] = isUnmoved && common >= 0 ? common : orders++;
      common = isUnmoved ? orderOf[at] : common;
    }
    rootOrders = new int[orders][];
    SpareCores.share(
        predictors.length, columns.size, at -> rootOrders[orderOf[at]] = ordered(predictors[at]));
  }

  /** Weka's own sort, since the order of equal values decides how the sums round. */
  private int[] ordered(int attribute) {
    double[] values = columns.values[attribute];
    if (columns.isNumeric(attribute)) {
      return Utils.sort(values);
    }
    return IntStream.concat(
            IntStream.range(0, values.length).filter(row -> values[row] != Columns.MISSING),
            IntStream.range(0, values.length).filter(row -> values[row] == Columns.MISSING))
        .toArray();
  }

  /** The root of a tree for the owner. */
  Object grow(REPTree owner, double[] targets, double[] weights) throws Exception {
    this.owner = owner;
    this.targets = targets;
    this.weights = weights;
    header = new Instances(columns.header, 0);
    Moments all = new Moments();
    for (int row = 0; row < targets.length; row++) {
      all.add(targets[row], weights[row]);
    }
    leastVariance = owner.getMinVarianceProp() * (all.squaredError() / all.weight);
    return node(rootOrders.clone(), all.weight, all.mean(), 0);
  }

  /** The weight and the mean are as the parent's split summed them. */
  private Object node(int[][] orders, double weight, double mean, int depth) throws Exception {
    Object node = newNode.newInstance(owner);
    Fields.set(node, "m_Info", header);
    Fields.set(node, "m_HoldOutDist", new double[2]);
    if (orders[0].length == 0) {
      Fields.set(node, "m_Distribution", new double[2]);
      return node;
    }
    double error = Moments.of(orders[0], orders[0].length, targets, weights).squaredError();
    Fields.set(node, "m_ClassProbs", new double[] {mean});
    Fields.set(node, "m_Distribution", new double[] {error, weight});
    if (!isLeaf(weight, depth) && !(error / weight < leastVariance)) {
      split(node, orders, depth);
    }
    return node;
  }

  private boolean isLeaf(double weight, int depth) {
    return weight < 2 * owner.getMinNum() || owner.getMaxDepth() >= 0 && depth >= owner.getMaxDepth();
  }

  private void split(Object node, int[][] orders, int depth) throws Exception {
    RegressionSplit[] splits = new RegressionSplit[columns.values.length];
    double[] gains = new double[splits.length];
    SpareCores.share(
        predictors.length,
        orders[0].length,
        at -> {
          int attribute = predictors[at];
          splits[attribute] = new RegressionSplit(columns, attribute, orders[orderOf[at]], targets, weights);
          gains[attribute] = splits[attribute].gain;
        });
    int attribute = Utils.maxIndex(gains);
    RegressionSplit best = splits[attribute]; // null for the class, whose gain counts as 0
    if (best != null && best.isWorthMaking(owner.getMinNum())) {
      Fields.set(node, "m_Attribute", attribute);
      Fields.set(node, "m_SplitPoint", best.point);
      Fields.set(node, "m_Prop", best.shares);
      Fields.set(node, "m_Successors", children(best, orders, depth + 1));
    }
  }

  private Object children(RegressionSplit split, int[][] orders, int depth) throws Exception {
    int[] sizes = new int[split.branches.length];
    int[] unknown = route(split, orders[0], sizes);
    double[] wholeWeights = Arrays.stream(unknown).mapToDouble(row -> weights[row]).toArray();
    boolean areLeaves = Arrays.stream(split.branches).allMatch(branch -> isLeaf(branch.weight, depth));
    int[][][] parts = new int[sizes.length][areLeaves ? 1 : orders.length][];
    Garbage.collectIfDueAndLarge((long) Integer.BYTES * parts[0].length * orders[0].length);
    SpareCores.share(
        parts[0].length,
        orders[0].length,
        order -> {
          int[][] lists = dealt(orders[order], sizes, split.shares);
          for (int branch = 0; branch < lists.length; branch++) {
            parts[branch][order] = lists[branch];
          }
        });
    Arrays.fill(orders, null); // a deep tree would hold them for long
    Object children = Array.newInstance(newNode.getDeclaringClass(), sizes.length);
    for (int branch = 0; branch < sizes.length; branch++) {
      for (int at = 0; at < unknown.length; at++) {
        weights[unknown[at]] = split.shares[branch] * wholeWeights[at];
      }
      Object child = node(parts[branch], split.branches[branch].weight, split.meanOf(branch), depth);
      Array.set(children, branch, child);
      parts[branch] = null;
    }
    return children;
  }

  /** Finds each row's branch, and counts the rows of each. Returns those that go down several. */
  private int[] route(RegressionSplit split, int[] rows, int[] sizes) {
    IntStream.Builder found = IntStream.builder();
    for (int row : rows) {
      branchOfRow[row] = split.branchOf(row);
      if (branchOfRow[row] < 0) {
        found.add(row);
      } else {
        sizes[branchOfRow[row]]++;
      }
    }
    int[] unknown = found.build().toArray();
    for (int branch = 0; branch < sizes.length; branch++) {
      sizes[branch] += split.shares[branch] > 0 ? unknown.length : 0;
    }
    return unknown;
  }

  private int[][] dealt(int[] rows, int[] sizes, double[] shares) {
    int[][] lists = new int[sizes.length][];
    Arrays.setAll(lists, branch -> new int[sizes[branch]]);
    int[] filled = new int[lists.length];
    for (int row : rows) {
      int own = branchOfRow[row];
      if (own >= 0) {
        lists[own][filled[own]++] = row;
      } else {
        for (int branch = 0; branch < lists.length; branch++) {
          if (shares[branch] > 0) {
            lists[branch][filled[branch]++] = row;
          }
        }
      }
    }
    return lists;
  }
}
