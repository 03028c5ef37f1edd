package wekabridge.fast;

/** Dot products that are each summed from left to right, and so round as Weka's do. */
final class DotProducts {
  private DotProducts() {}

  /**
   * Multiplies each row by a vector. One sum must wait for each of its additions, so four run side
   * by side. Where the rows run out, the last one is repeated.
   */
  static void of(double[][] rows, double[] vector, double[] products) {
    int last = rows.length - 1;
    for (int first = 0; first <= last; first += 4) {
      int second = Math.min(first + 1, last);
      int third = Math.min(first + 2, last);
      int fourth = Math.min(first + 3, last);
      double[] a = rows[first];
      double[] b = rows[second];
      double[] c = rows[third];
      double[] d = rows[fourth];
      double sumA = 0;
      double sumB = 0;
      double sumC = 0;
      double sumD = 0;
      for (int at = 0; at < vector.length; at++) {
        double factor = vector[at];
        sumA += a[at] * factor;
        sumB += b[at] * factor;
        sumC += c[at] * factor;
        sumD += d[at] * factor;
      }
      products[first] = sumA;
      products[second] = sumB;
      products[third] = sumC;
      products[fourth] = sumD;
    }
  }
}
