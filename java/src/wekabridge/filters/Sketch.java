package wekabridge.filters;

import java.util.Arrays;

/**
 * All-numeric points in single precision, in which twice as many fit a vector instruction and the
 * cache. Its distances only rule pairs out; those that remain are measured exactly.
 */
final class Sketch {
  /** Above the error of the difference between two coordinates from 0 to 1. */
  private static final double AXIS_ERROR = 2e-7;
  private static final int AXES_AT_ONCE = 4;
  private static final int PADDING = 128;

  private final int width;
  private final double scale;
  private final float[][] points;

  /** {@code members} are the points whose coordinates are all finite. */
  Sketch(Space space, int[] members) {
    int axes = space.axes.length;
    width = (axes + AXES_AT_ONCE - 1) / AXES_AT_ONCE * AXES_AT_ONCE;
    double[] least = space.points[members[0]].clone();
    double widest = Double.MIN_NORMAL;
    for (int row : members) {
      Arrays.setAll(least, axis -> Math.min(least[axis], space.points[row][axis]));
    }
    for (int row : members) {
      for (int axis = 0; axis < axes; axis++) {
        widest = Math.max(widest, space.points[row][axis] - least[axis]);
      }
    }
    scale = 1 / widest;
    points = new float[space.points.length][width];
    for (int row : members) {
      for (int axis = 0; axis < axes; axis++) {
        points[row][axis] = (float) ((space.points[row][axis] - least[axis]) * scale);
      }
    }
  }

  /** Not where the exact squares themselves could overflow or vanish. */
  boolean isUsable() {
    return scale > 1e-100 && scale < 1e100;
  }

  float[][] block(int[] members) {
    // Whole vectors only, or much of each short loop would run one number at a time.
    float[][] block = new float[width][(members.length + PADDING - 1) / PADDING * PADDING];
    for (int i = 0; i < members.length; i++) {
      for (int axis = 0; axis < width; axis++) {
        block[axis][i] = points[members[i]][axis];
      }
    }
    return block;
  }

  /** A rough squared distance above this is surely above the exact {@code reach}. */
  float limitFor(double reach) {
    double length = Math.sqrt(reach) * scale + AXIS_ERROR * Math.sqrt(width);
    return (float) (length * length * (1 + (width + 8) * 2.4e-7));
  }

  void squaredDistances(int row, float[][] block, float[] sums) {
    Arrays.fill(sums, 0);
    for (int axis = 0; axis < width; axis += AXES_AT_ONCE) {
      addFourSquares(points[row], block, axis, sums);
    }
  }

  private static void addFourSquares(float[] point, float[][] block, int axis, float[] sums) {
    float p0 = point[axis], p1 = point[axis + 1], p2 = point[axis + 2], p3 = point[axis + 3];
    float[] b0 = block[axis], b1 = block[axis + 1], b2 = block[axis + 2], b3 = block[axis + 3];
    for (int i = 0; i < sums.length; i++) {
      float d0 = p0 - b0[i], d1 = p1 - b1[i], d2 = p2 - b2[i], d3 = p3 - b3[i];
      sums[i] += (d0 * d0 + d1 * d1) + (d2 * d2 + d3 * d3);
    }
  }
}
