package wekabridge.fast;

/** The rows that reach a node, in the order in which Weka would hold them, with their weights. */
final class Rows {
  final int[] numbers;
  /** A row that lacks a tested value goes down several branches, with a part of its weight. */
  final double[] weights;

  Rows(int[] numbers, double[] weights) {
    this.numbers = numbers;
    this.weights = weights;
  }

  static Rows weighed(int[] numbers, double[] weightOfRow) {
    double[] weights = new double[numbers.length];
    for (int at = 0; at < numbers.length; at++) {
      weights[at] = weightOfRow[numbers[at]];
    }
    return new Rows(numbers, weights);
  }

  int size() {
    return numbers.length;
  }
}
