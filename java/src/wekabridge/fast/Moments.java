package wekabridge.fast;

/** The weighted sums from which the mean and the squared error of some targets follow. */
final class Moments {
  double weight;
  double sum;
  double squares;

  static Moments of(int[] rows, int end, double[] targets, double[] weights) {
    Moments moments = new Moments();
    for (int at = 0; at < end; at++) {
      moments.add(targets[rows[at]], weights[rows[at]]);
    }
    return moments;
  }

  void add(double target, double rowWeight) {
    add(rowWeight, target * rowWeight, target * target * rowWeight);
  }

  void add(double moreWeight, double moreSum, double moreSquares) {
    weight += moreWeight;
    sum += moreSum;
    squares += moreSquares;
  }

  void set(Moments other) {
    weight = other.weight;
    sum = other.sum;
    squares = other.squares;
  }

  double mean() {
    return sum / weight;
  }

  double squaredError() {
    return squares - sum * sum / weight;
  }

  /** What a branch adds to the error of a split. */
  double errorAsBranch() {
    return weight > 0 ? squaredError() : 0;
  }
}
