package wekabridge.fast;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.trees.RandomTree;
import weka.core.ContingencyTables;
import weka.core.Utils;

/**
 * Grows RandomTree's nodes. A node's rows are one stretch of every sorted column, and a split
 * reorders that stretch by branch, so nothing is sorted twice.
 */
final class RandomGrower {
  private final Columns columns;
  private final RandomTree owner;
  private final Random random;
  private final Constructor<?> newNode;

  /** The predictors. Each draw reorders them, and the next node finds them so. */
  private final int[] deck;

  private final int[] rows;
  /** Copies of the sorted columns, since they get reordered. */
  private final int[][] byValue;
  private final int[][] orders;
  private final int[] branchOfRow;
  private final int[] spare;

  /** A way to split a node: the weight of each class in each branch, and what that gains. */
  private static final class Test {
    int attribute;
    double point = Double.NaN;
    double[][] weights;
    double gain;
  }

  RandomGrower(Columns columns, RandomTree owner, Random random)
      throws ReflectiveOperationException {
    this.columns = columns;
    this.owner = owner;
    this.random = random;
    Class<?> nodeType = RandomTree.class.getDeclaredField("m_Tree").getType();
    newNode = nodeType.getDeclaredConstructor(RandomTree.class);
    newNode.setAccessible(true);
    deck = columns.predictors();
    rows = IntStream.range(0, columns.size).toArray();
    byValue =
        Arrays.stream(columns.sorted)
            .map(order -> order == null ? null : order.clone())
            .toArray(int[][]::new);
    orders =
        Stream.concat(Stream.of(rows), Arrays.stream(byValue).filter(Objects::nonNull))
            .toArray(int[][]::new);
    branchOfRow = new int[columns.size];
    spare = new int[columns.size];
  }

  Object grow() throws Exception {
    double[] classWeights = new double[columns.classes];
    for (int row : rows) {
      classWeights[columns.labels[row]] += columns.weights[row];
    }
    return node(0, rows.length, classWeights, 0);
  }

  private Object node(int from, int to, double[] classWeights, int depth) throws Exception {
    SpareCores.stopIfInterrupted();
    Object node = newNode.newInstance(owner);
    if (from == to) {
      return node;
    }
    Test test = mayGrow(classWeights, depth) ? bestTest(from, to, classWeights) : null;
    boolean decidesItself = test == null;
    if (test != null) {
      int[] starts = divide(from, to, test);
      Object children = Array.newInstance(node.getClass(), test.weights.length);
      double[] shares = new double[test.weights.length];
      for (int branch = 0; branch < shares.length; branch++) {
        double[] own = test.weights[branch];
        Object child = node(starts[branch], starts[branch + 1], own, depth + 1);
        Array.set(children, branch, child);
        shares[branch] = Utils.sum(own) / Utils.sum(classWeights);
        // An inner node has no class weights unless a child lacks them, and then it answers for it.
        decidesItself |= Fields.get(child, "m_ClassDistribution") == null;
      }
      Fields.set(node, "m_Attribute", test.attribute);
      Fields.set(node, "m_SplitPoint", test.point);
      Fields.set(node, "m_Prop", shares);
      Fields.set(node, "m_Successors", children);
    }
    if (decidesItself) {
      Fields.set(node, "m_ClassDistribution", classWeights.clone());
    }
    return node;
  }

  private boolean mayGrow(double[] classWeights, int depth) {
    double total = Utils.sum(classWeights);
    return total >= 2 * owner.getMinNum()
        && classWeights[Utils.maxIndex(classWeights)] < total
        && (owner.getMaxDepth() <= 0 || depth < owner.getMaxDepth());
  }

  /** The best of K drawn attributes, or of more if those gain nothing. Null if none gains. */
  private Test bestTest(int from, int to, double[] classWeights) {
    double before = ContingencyTables.entropyOverColumns(new double[][] {classWeights});
    Test best = null;
    for (int drawn = 0; drawn < deck.length && (drawn < owner.getKValue() || best == null); drawn++) {
      int attribute = draw(deck.length - drawn);
      Test test =
          columns.isNumeric(attribute)
              ? bestCut(attribute, from, to, classWeights, before)
              : byLabel(attribute, from, to, before);
      if (Utils.gr(test.gain, 0) && (best == null || beats(test, best))) {
        best = test;
      }
    }
    return best;
  }

  private int draw(int left) {
    int at = random.nextInt(left);
    int attribute = deck[at];
    deck[at] = deck[left - 1];
    deck[left - 1] = attribute;
    return attribute;
  }

  private boolean beats(Test test, Test best) {
    return test.gain == best.gain
        ? !owner.getBreakTiesRandomly() && test.attribute < best.attribute
        : test.gain > best.gain;
  }

  private Test byLabel(int attribute, int from, int to, double before) {
    Test test = new Test();
    test.attribute = attribute;
    test.weights = new double[columns.header.attribute(attribute).numValues()][columns.classes];
    for (int at = from; at < to; at++) {
      int row = rows[at];
      test.weights[(int) columns.values[attribute][row]][columns.labels[row]] += columns.weights[row];
    }
    test.gain = before - ContingencyTables.entropyConditionedOnRows(test.weights);
    return test;
  }

  /** Entropy is concave, so a cut between two values that hold one and the same class never wins. */
  private Test bestCut(int attribute, int from, int to, double[] classWeights, double before) {
    int[] order = byValue[attribute];
    int[] ranks = columns.ranks[attribute];
    int[] labels = columns.labels;
    double[][] sides = {new double[classWeights.length], classWeights.clone()};
    Test best = new Test();
    best.attribute = attribute;
    int earlierClass = -1;
    for (int start = from, end; start < to; start = end) {
      int onlyClass = labels[order[start]];
      for (end = start + 1; end < to && ranks[order[end]] == ranks[order[start]]; end++) {
        onlyClass = labels[order[end]] == onlyClass ? onlyClass : -1;
      }
      if (start > from && (onlyClass < 0 || onlyClass != earlierClass)) {
        double gain = before - ContingencyTables.entropyConditionedOnRows(sides);
        if (gain > best.gain) {
          best.gain = gain;
          best.point = between(columns.values[attribute], order[start - 1], order[start]);
          best.weights = new double[][] {sides[0].clone(), sides[1].clone()};
        }
      }
      for (int at = start; at < end; at++) {
        sides[0][labels[order[at]]] += columns.weights[order[at]];
        sides[1][labels[order[at]]] -= columns.weights[order[at]];
      }
      earlierClass = onlyClass;
    }
    return best;
  }

  private static double between(double[] values, int lower, int upper) {
    double middle = (values[lower] + values[upper]) / 2;
    return middle > values[lower] ? middle : values[upper];
  }

  /** Reorders the stretch by branch, and returns where each branch starts and the last one ends. */
  private int[] divide(int from, int to, Test test) {
    double[] values = columns.values[test.attribute];
    boolean isCut = columns.isNumeric(test.attribute);
    int[] starts = new int[test.weights.length + 1];
    for (int at = from; at < to; at++) {
      int row = rows[at];
      branchOfRow[row] = isCut ? (values[row] < test.point ? 0 : 1) : (int) values[row];
      starts[branchOfRow[row] + 1]++;
    }
    starts[0] = from;
    for (int branch = 1; branch < starts.length; branch++) {
      starts[branch] += starts[branch - 1];
    }
    for (int[] order : orders) {
      int[] next = starts.clone();
      for (int at = from; at < to; at++) {
        spare[next[branchOfRow[order[at]]]++] = order[at];
      }
      System.arraycopy(spare, from, order, from, to - from);
    }
    return starts;
  }
}
