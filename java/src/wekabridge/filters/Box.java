package wekabridge.filters;

import java.util.Arrays;
import java.util.List;

/** A node of a k-d tree over the numeric axes. Leaves hold their points as a block. */
final class Box {
  private final int[] axes;
  private final double[] low;
  private final double[] high;
  /** As in the space. */
  private final double[] typical;
  private final boolean[] hasGap;
  final int firstRow;
  final Box left;
  final Box right;
  final int[] rows;
  final double[][] block;

  /** Builds the tree over {@code members}, which are ascending, and collects its leaves. */
  Box(Space space, int[] members, int leafSize, List<Box> leaves) {
    axes = space.axes;
    typical = space.typical;
    hasGap = new boolean[axes.length];
    low = new double[axes.length];
    high = new double[axes.length];
    Arrays.fill(low, Double.POSITIVE_INFINITY);
    Arrays.fill(high, Double.NEGATIVE_INFINITY);
    for (int row : members) {
      double[] point = space.points[row];
      for (int i = 0; i < axes.length; i++) {
        if (Double.isNaN(point[axes[i]])) {
          hasGap[i] = true;
          continue;
        }
        low[i] = Math.min(low[i], point[axes[i]]);
        high[i] = Math.max(high[i], point[axes[i]]);
      }
    }
    firstRow = members[0];
    if (members.length <= leafSize) {
      left = null;
      right = null;
      rows = members;
      block = space.block(members);
      leaves.add(this);
    } else {
      int[][] halves = halves(space, members);
      left = new Box(space, halves[0], leafSize, leaves);
      right = new Box(space, halves[1], leafSize, leaves);
      rows = null;
      block = null;
    }
  }

  /** Splits at the median of the widest axis; equal values go left until that half is full. */
  private int[][] halves(Space space, int[] members) {
    double[] keys = new double[members.length];
    if (axes.length > 0) {
      int widest = 0;
      for (int i = 1; i < axes.length; i++) {
        if (high[i] - low[i] > high[widest] - low[widest]) {
          widest = i;
        }
      }
      for (int i = 0; i < keys.length; i++) {
        double value = space.points[members[i]][axes[widest]];
        keys[i] = Double.isNaN(value) ? Double.POSITIVE_INFINITY : value;
      }
    }
    double[] sorted = keys.clone();
    Arrays.sort(sorted);
    int half = members.length / 2;
    double median = sorted[half];
    int roomForEquals = 0;
    for (int i = half - 1; i >= 0 && sorted[i] == median; i--) {
      roomForEquals++;
    }
    int[][] halves = {new int[half], new int[members.length - half]};
    int[] filled = new int[2];
    for (int i = 0; i < keys.length; i++) {
      int side = keys[i] < median || (keys[i] == median && roomForEquals-- > 0) ? 0 : 1;
      halves[side][filled[side]++] = members[i];
    }
    return halves;
  }

  /**
   * No point in the box has a smaller squared distance. That holds after rounding too, since the
   * terms are added in the same order as in the distance and rounding is monotonic.
   */
  double lowerBound(double[] point) {
    double sum = 0;
    for (int i = 0; i < axes.length; i++) {
      double below = low[i] - point[axes[i]];
      double above = point[axes[i]] - high[i];
      double gap = below > 0 ? below : above > 0 ? above : 0;
      if (typical != null && (Double.isNaN(below) || (hasGap[i] && gap > typical[axes[i]]))) {
        gap = typical[axes[i]];
      }
      sum += gap * gap;
    }
    return sum;
  }
}
