package wekabridge.classifiers;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.core.Instances;
import weka.core.Utils;
import wekabridge.filters.Interpolator;

/** The training rows by class, and the samples that are drawn from them. */
final class Strata {
  final Instances rows;
  final int[][] members;
  /** The number of rows in the minority class. */
  final int minority;
  final int largest;

  /** The weight of each class as it was given, in rows of average weight. */
  private final double[] masses;
  /** The least of those, among the minority and the larger classes. */
  private final double lightest;
  private final boolean areEqual;

  private Interpolator[] interpolators;

  Strata(Instances rows, int positive) {
    this.rows = rows;
    members = new int[rows.numClasses()][];
    Arrays.setAll(
        members,
        label -> IntStream.range(0, rows.size()).filter(row -> labelOf(row) == label).toArray());
    minority = members[positive].length;
    largest = Arrays.stream(members).mapToInt(own -> own.length).max().orElse(0);
    areEqual = rows.allInstanceWeightsIdentical();
    double mean = rows.sumOfWeights() / rows.size();
    masses = new double[members.length];
    rows.forEach(row -> masses[(int) row.classValue()] += areEqual ? 1 : row.weight() / mean);
    lightest =
        IntStream.range(0, members.length)
            .filter(label -> members[label].length >= minority)
            .mapToDouble(label -> masses[label])
            .min()
            .orElseThrow();
  }

  /**
   * Scales the weights of each class, so that a sample that has the ratio in rows has it in weight
   * too. Within a class, the weights keep their proportions.
   */
  void balanceWeights(double ratio) {
    if (areEqual) {
      return;
    }
    for (int label = 0; label < masses.length; label++) {
      double mean = Math.min(masses[label], lightest / ratio) / cutSize(label, ratio);
      double factor = mean * members[label].length / masses[label];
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

  /** How many rows a class has once it has grown to {@code ratio} of the largest. */
  int grownSize(int label, double ratio) {
    return (int) Math.rint(grown(members[label].length, minority, largest * ratio));
  }

  /** How many rows of average weight bring a class to {@code ratio} of the heaviest. */
  double shortfall(int label, double ratio) {
    double gap = grown(masses[label], lightest, masses[Utils.maxIndex(masses)] * ratio) - masses[label];
    return areEqual ? Math.rint(masses[label] + gap) - masses[label] : gap;
  }

  /** A class below the minority grows only by the minority's factor. */
  private static double grown(double size, double minority, double goal) {
    return Math.max(size, goal * Math.min(1, size / minority));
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

  private boolean mayGrow(int label) {
    return grownSize(label, 1) > members[label].length || shortfall(label, 1) > 0;
  }

  /** Adds SMOTE's rows of a class, all with one weight. */
  void addSynthetic(Instances sample, int label, int count, double weight, int k, Random random)
      throws InterruptedException {
    if (interpolators == null && count > 0) {
      interpolators = Interpolator.ofClasses(rows, k, this::mayGrow);
    }
    for (int made = 0; made < count; made++) {
      sample.add(interpolators[label].draw(random));
      sample.lastInstance().setWeight(weight);
    }
  }
}
