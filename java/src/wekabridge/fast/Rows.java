package wekabridge.fast;

import java.util.List;

/** The rows that reach a node, with their weights. */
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

  static Rows joined(List<Rows> parts) {
    int size = 0;
    for (Rows part : parts) {
      size += part.size();
    }
    Rows all = new Rows(new int[size], new double[size]);
    int filled = 0;
    for (Rows part : parts) {
      System.arraycopy(part.numbers, 0, all.numbers, filled, part.size());
      System.arraycopy(part.weights, 0, all.weights, filled, part.size());
      filled += part.size();
    }
    return all;
  }

  int size() {
    return numbers.length;
  }
}
