package wekabridge.classifiers;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.core.Instances;
import wekabridge.filters.Interpolator;

/** The training rows by class, and the samples that are drawn from them. */
final class Strata {
  final Instances rows;
  final int[][] members;
  /** The number of rows in the minority class. */
  final int minority;
  final int largest;

  private Interpolator[] interpolators;

  Strata(Instances rows, int positive) {
    this.rows = rows;
    members = new int[rows.numClasses()][];
    Arrays.setAll(
        members,
        label -> IntStream.range(0, rows.size()).filter(row -> labelOf(row) == label).toArray());
    minority = members[positive].length;
    largest = Arrays.stream(members).mapToInt(own -> own.length).max().orElse(0);
  }

  /**
   * Scales the weights of each class, so that a sample that has the ratio in rows has it in weight
   * too. Within a class, the weights keep their proportions.
   */
  void balanceWeights(double ratio) {
    if (rows.allInstanceWeightsIdentical()) {
      return;
    }
    double[] totals = new double[members.length];
    rows.forEach(row -> totals[(int) row.classValue()] += row.weight());
    double lightest = Double.POSITIVE_INFINITY;
    for (int label = 0; label < totals.length; label++) {
      if (members[label].length >= minority) {
        lightest = Math.min(lightest, totals[label]);
      }
    }
    for (int label = 0; label < totals.length; label++) {
      double mean = Math.min(totals[label], lightest / ratio) / cutSize(label, ratio);
      double factor = mean * members[label].length / totals[label];
      for (int row : members[label]) {
        rows.get(row).setWeight(rows.get(row).weight() * factor);
      }
    }
  }

  int labelOf(int row) {
    return (int) rows.get(row).classValue();
  }

  Instances empty() {
    return new Instances(rows, 0);
  }

  /** How many rows of a class are left if the minority is to be {@code ratio} of it. */
  int cutSize(int label, double ratio) {
    return (int) Math.min(members[label].length, Math.rint(minority / ratio));
  }

  /**
   * How many rows a class has once it has grown to {@code ratio} of the largest.
   * A class below the minority grows only by the minority's factor.
   */
  int grownSize(int label, double ratio) {
    int size = members[label].length;
    return (int) Math.max(size, Math.rint(largest * ratio * Math.min(1, size / (double) minority)));
  }

  /** The minority, and a random part of each other one, without replacement. */
  Instances underSample(double ratio, Random random) {
    Instances sample = empty();
    for (int label = 0; label < members.length; label++) {
      int[] deck = members[label].clone();
      for (int left = deck.length; left > deck.length - cutSize(label, ratio); left--) {
        int at = random.nextInt(left);
        sample.add(rows.get(deck[at]));
        deck[at] = deck[left - 1];
      }
    }
    return sample;
  }

  /** Adds rows of a class that are drawn with replacement. */
  void addCopies(Instances sample, int label, int count, Random random) {
    for (int drawn = 0; drawn < count; drawn++) {
      sample.add(rows.get(members[label][random.nextInt(members[label].length)]));
    }
  }

  /** Adds SMOTE's rows of a class that is not the largest, all with one weight. */
  void addSynthetic(Instances sample, int label, int count, double weight, int k, Random random)
      throws InterruptedException {
    if (interpolators == null && count > 0) {
      interpolators = Interpolator.ofSmallerClasses(rows, k);
    }
    for (int made = 0; made < count; made++) {
      sample.add(interpolators[label].draw(random));
      sample.lastInstance().setWeight(weight);
    }
  }
}
