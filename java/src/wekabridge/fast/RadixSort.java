package wekabridge.fast;

/** A stable sort of row numbers by value, in which the two zeros are equal. */
final class RadixSort {
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private RadixSort() {}

  static int[] order(double[] values) {
    long[] keys = new long[values.length];
    int[] order = new int[values.length];
    long varying = 0;
    for (int row = 0; row < keys.length; row++) {
      long bits = Double.doubleToRawLongBits(values[row] + 0.0);
      keys[row] = bits ^ ((bits >> 63) | Long.MIN_VALUE); // ordered as unsigned numbers
      varying |= keys[row] ^ keys[0];
      order[row] = row;
    }
    for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
      if (digit(varying, shift) != 0) {
        order = byDigit(order, keys, shift);
      }
    }
    return order;
  }

  private static int[] byDigit(int[] order, long[] keys, int shift) {
    int[] starts = new int[DIGIT_MASK + 2];
    for (long key : keys) {
      starts[digit(key, shift) + 1]++;
    }
    for (int digit = 1; digit < starts.length; digit++) {
      starts[digit] += starts[digit - 1];
    }
    int[] next = new int[order.length];
    for (int row : order) {
      next[starts[digit(keys[row], shift)]++] = row;
    }
    return next;
  }

  private static int digit(long key, int shift) {
    return (int) (key >>> shift) & DIGIT_MASK;
  }
}
