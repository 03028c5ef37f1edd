package wekabridge.filters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Exact nearest neighbours of every point, on all cores.
 *
 * <p>With few axes, the points of each leaf walk a k-d tree together, and it prunes nearly
 * everything. With many it prunes little, so large leaves meet in pairs, and each distance serves
 * both of its points.
 */
final class Neighbours {
  private static final int SMALL_LEAF = 48;
  private static final int LARGE_LEAF = 1024;

  private final Space space;
  /** Null if the pairs cannot be sifted in single precision first. */
  private final Sketch sketch;
  private final Nearest[] found;
  private final double[] sums;
  private final double[] spare;

  private Neighbours(Space space, Sketch sketch, Nearest[] found, int blockSize) {
    this.sketch = sketch;
    this.space = space;
    this.found = found;
    sums = new double[blockSize];
    spare = new double[blockSize];
  }

  /** For each point, its k nearest others, nearest first. There must be more than k points. */
  static int[][] nearest(Space space, int k) throws InterruptedException {
    int size = space.points.length;
    Nearest[] found = new Nearest[size];
    Arrays.setAll(found, row -> new Nearest(k));
    int[] finite =
        IntStream.range(0, size).filter(r -> space.skipsGaps || isFinite(space.points[r])).toArray();
    Thread caller = Thread.currentThread();
    if (finite.length > 0) {
      boolean prunesWell = prunesWell(space);
      int leafSize = prunesWell ? SMALL_LEAF : LARGE_LEAF;
      List<Box> leaves = new ArrayList<>();
      Box root = new Box(space, finite, leafSize, leaves);
      Sketch sketch = prunesWell ? null : sketchOf(space, finite);
      Supplier<Neighbours> searcher = () -> new Neighbours(space, sketch, found, leafSize);
      if (prunesWell) {
        leaves.parallelStream().forEach(leaf -> searcher.get().search(root, leaf, caller));
      } else {
        meetInPairs(leaves, searcher, caller);
      }
    }
    if (finite.length < size) {
      new Neighbours(space, null, found, size).completeNonFinite(caller);
    }
    if (caller.isInterrupted()) {
      throw new InterruptedException();
    }
    return Arrays.stream(found).map(nearest -> nearest.rows).toArray(int[][]::new);
  }

  /** For each query, its k nearest candidates other than itself. The space must skip gaps. */
  static Nearest[] among(Space space, int[] queries, int[] candidates, int k)
      throws InterruptedException {
    Nearest[] found = new Nearest[space.points.length];
    Arrays.stream(queries).forEach(row -> found[row] = new Nearest(k));
    Thread caller = Thread.currentThread();
    if (k > 0 && queries.length > 0) {
      int leafSize = prunesWell(space) ? SMALL_LEAF : LARGE_LEAF;
      Box root = new Box(space, candidates, leafSize, new ArrayList<>());
      List<Box> parties = new ArrayList<>();
      new Box(space, queries, SMALL_LEAF, parties);
      parties.parallelStream()
          .forEach(
              party ->
                  new Neighbours(space, null, found, leafSize)
                      .visit(root, null, party.rows, party.rows.length, caller));
    }
    if (caller.isInterrupted()) {
      throw new InterruptedException();
    }
    return Arrays.stream(queries).mapToObj(row -> found[row]).toArray(Nearest[]::new);
  }

  private static boolean prunesWell(Space space) {
    return space.axes.length > 0 && space.axes.length <= 10;
  }

  private static Sketch sketchOf(Space space, int[] finite) {
    boolean isNumeric = space.axes.length > 0 && space.axes.length == space.points[0].length;
    Sketch sketch = isNumeric && space.typical == null ? new Sketch(space, finite) : null;
    return sketch != null && sketch.isUsable() ? sketch : null;
  }

  /** In round r, leaf i meets leaf i XOR r: near leaves first, and no leaf twice in one round. */
  private static void meetInPairs(List<Box> leaves, Supplier<Neighbours> searcher, Thread caller) {
    int rounds = Integer.highestOneBit(2 * leaves.size() - 1);
    for (int r = 0; r < rounds && !caller.isInterrupted(); r++) {
      int round = r;
      int[] firsts =
          IntStream.range(0, leaves.size())
              .filter(i -> i <= (i ^ round) && (i ^ round) < leaves.size())
              .toArray();
      Arrays.stream(firsts)
          .parallel()
          .forEach(i -> searcher.get().meet(leaves.get(i), leaves.get(i ^ round)));
    }
  }

  private void meet(Box first, Box second) {
    if (sketch != null) {
      sift(first, second);
      return;
    }
    double[] reaches = Arrays.stream(second.rows).mapToDouble(row -> found[row].reach).toArray();
    double farthest = Arrays.stream(reaches).max().orElse(0);
    for (int row : first.rows) {
      if (first == second) {
        scan(row, second.rows, second.block);
      } else if (second.lowerBound(space.points[row]) <= Math.max(farthest, found[row].reach)) {
        scanBothWays(row, second, reaches);
      }
    }
  }

  /** As {@link #meet}, measuring exactly only the pairs that the sketch cannot rule out. */
  private void sift(Box first, Box second) {
    float[][] block = sketch.block(second.rows);
    float[] rough = new float[block[0].length];
    float[] limits = new float[second.rows.length];
    double farthest = 0;
    for (int i = 0; i < limits.length; i++) {
      limits[i] = first == second ? -1 : sketch.limitFor(found[second.rows[i]].reach);
      farthest = Math.max(farthest, found[second.rows[i]].reach);
    }
    for (int row : first.rows) {
      if (second.lowerBound(space.points[row]) > Math.max(farthest, found[row].reach)) {
        continue;
      }
      sketch.squaredDistances(row, block, rough);
      float limit = sketch.limitFor(found[row].reach);
      for (int i = 0; (i = nextWithin(rough, i, limit, limits)) >= 0; i++) {
        int other = second.rows[i];
        double squared = space.squaredDistance(row, other);
        if (other != row && found[row].offer(squared, other)) {
          limit = sketch.limitFor(found[row].reach);
        }
        if (first != second && found[other].offer(squared, row)) {
          limits[i] = sketch.limitFor(found[other].reach);
        }
      }
    }
  }

  private static int nextWithin(float[] rough, int from, float limit, float[] limits) {
    for (int i = from; i < limits.length; i++) {
      if (rough[i] <= limit || rough[i] <= limits[i]) {
        return i;
      }
    }
    return -1;
  }

  private void scanBothWays(int row, Box box, double[] reaches) {
    space.squaredDistances(space.points[row], box.block, reaches.length, sums, spare);
    double reach = found[row].reach;
    for (int i = nextInReach(0, reach, reaches); i >= 0; i = nextInReach(i + 1, reach, reaches)) {
      found[row].offer(sums[i], box.rows[i]);
      found[box.rows[i]].offer(sums[i], row);
      reach = found[row].reach;
      reaches[i] = found[box.rows[i]].reach;
    }
  }

  /** A loop of its own, with no call inside, so that the JIT keeps it tight. */
  private int nextInReach(int from, double reach, double[] reaches) {
    for (int i = from; i < reaches.length; i++) {
      if (sums[i] <= reach || sums[i] <= reaches[i]) {
        return i;
      }
    }
    return -1;
  }

  private static boolean isFinite(double[] point) {
    for (double coordinate : point) {
      if (!Double.isFinite(coordinate)) {
        return false;
      }
    }
    return true;
  }

  private void search(Box root, Box home, Thread caller) {
    for (int row : home.rows) {
      scan(row, home.rows, home.block);
    }
    visit(root, home, home.rows, home.rows.length, caller);
  }

  private void visit(Box box, Box home, int[] searchers, int count, Thread caller) {
    if (box == home || caller.isInterrupted()) {
      return;
    }
    int[] inReach = new int[count];
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = searchers[i];
      if (found[row].admits(box.lowerBound(space.points[row]), box.firstRow)) {
        inReach[kept++] = row;
      }
    }
    if (box.rows != null) {
      for (int i = 0; i < kept; i++) {
        scan(inReach[i], box.rows, box.block);
      }
    } else if (kept > 0) {
      double[] point = space.points[inReach[0]];
      boolean leftFirst = box.left.lowerBound(point) <= box.right.lowerBound(point);
      visit(leftFirst ? box.left : box.right, home, inReach, kept, caller);
      visit(leftFirst ? box.right : box.left, home, inReach, kept, caller);
    }
  }

  private void scan(int row, int[] candidates, double[][] block) {
    space.squaredDistances(space.points[row], block, candidates.length, sums, spare);
    Nearest nearest = found[row];
    double reach = nearest.reach;
    for (int i = 0; i < candidates.length; i++) {
      if (!(sums[i] > reach) && candidates[i] != row) {
        nearest.offer(sums[i], candidates[i]);
        reach = nearest.reach;
      }
    }
  }

  /** Serves the points with a missing or infinite coordinate, and those that must turn to them. */
  private void completeNonFinite(Thread caller) {
    int[] all = IntStream.range(0, found.length).toArray();
    double[][] block = space.block(all);
    for (int row = 0; row < all.length && !caller.isInterrupted(); row++) {
      int k = found[row].rows.length;
      if (found[row].reach == Double.POSITIVE_INFINITY) {
        found[row] = new Nearest(k);
        // Every distance from a point with a missing number is NaN, so the first rows win.
        boolean missing = Arrays.stream(space.points[row]).anyMatch(Double::isNaN);
        scan(row, missing ? Arrays.copyOf(all, k + 1) : all, block);
      }
    }
  }
}
