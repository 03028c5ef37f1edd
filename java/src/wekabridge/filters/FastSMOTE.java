package wekabridge.filters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Utils;

/**
 * SMOTE with the options and the output of Weka's SMOTE package, bit for bit.
 *
 * <p>-R is ours alone. It sets the amount from the rows that arrive, which an ensemble draws anew
 * in each round. So is -skip-gaps, which changes nothing on complete data without dates.
 *
 * <p>Like the package's filter, this is neither Randomizable nor a WeightedInstancesHandler: either
 * would make FilteredClassifier draw other seeds.
 */
public class FastSMOTE extends FirstBatchFilter {
  private static final long serialVersionUID = 1L;

  private String classValue = "0";
  private int nearestNeighbors = 5;
  private double percentage = 100;
  private int randomSeed = 1;
  /** 0 is none, which is also what a model stored without this field gets. */
  private double ratio;
  /** False in a model that was stored without this field. */
  private boolean skipGaps;

  public String globalInfo() {
    return "Adds rows to a class, each between one of its rows and a near neighbour (SMOTE)."
        + " Gives the same rows as Weka's SMOTE package.";
  }

  @Override
  protected List<Instance> resample(Instances training) throws Exception {
    List<Instance> output = new ArrayList<>(training);
    if (training.isEmpty()) {
      return output;
    }
    int label = chosenClass(classValue, training);
    List<Instance> minority = new ArrayList<>();
    for (Instance row : training) {
      // The cast turns a missing class into the first class, as in the package.
      if ((int) row.classValue() == label && !(skipGaps && row.classIsMissing())) {
        minority.add(row);
      }
    }
    int size = minority.size();
    String name = training.classAttribute().value(label);
    double wanted = ratio > 0 ? Math.min(shortfall(training, label), share(size)) : share(size);
    if (ratio > 0 && size < 2) {
      System.err.println(
          "SMOTE added no rows where it was given fewer than two of class '" + name + "'.");
      return output;
    }
    if (ratio > 0 && wanted <= 0) {
      return output;
    }
    int k = usableNeighbours(size, name);
    if (wanted > Integer.MAX_VALUE - output.size()) {
      double asked = ratio > 0 ? 100 * wanted / size : percentage;
      throw new IllegalArgumentException("SMOTE cannot make " + asked + "% more rows.");
    }
    if (!skipGaps
        && (minority.stream().anyMatch(Instance::hasMissingValue) || hasMissingLabel(training))) {
      System.err.println(
          "SMOTE met missing values. As in Weka's SMOTE package, a missing number makes a row's"
              + " neighbours arbitrary, and a missing label counts as the first label."
              + " The remedy SMOTE and FastSMOTE -skip-gaps do neither.");
    }

    Space space = new Space(training, minority, skipGaps);
    int[][] neighbours = Neighbours.nearest(space, k);
    Random random = new Random(randomSeed);
    int[] offspring = offspringCounts(size, (int) wanted, random);
    for (int row = 0; row < size; row++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      for (int made = 0; made < offspring[row]; made++) {
        double[] values = synthesise(training, space.rows, row, neighbours[row], skipGaps, random);
        values[training.classIndex()] = label;
        output.add(new DenseInstance(1, values));
      }
    }
    return output;
  }

  /** How many rows the percentage stands for, with the package's rounding. */
  private double share(int size) {
    double whole = Math.floor(percentage / 100);
    return Double.isInfinite(whole)
        ? whole
        : whole * size + (int) ((percentage / 100 - whole) * size);
  }

  /** How many rows the class lacks to be {@code ratio} times the largest other class. */
  private double shortfall(Instances training, int label) {
    int[] counts = classCounts(training);
    int own = counts[label];
    counts[label] = 0;
    return Math.rint(ratio * counts[Utils.maxIndex(counts)]) - own;
  }

  /** In any class, since label frequencies are counted over all rows. */
  private static boolean hasMissingLabel(Instances data) {
    return IntStream.range(0, data.numAttributes())
        .filter(column -> data.attribute(column).isNominal())
        .anyMatch(column -> data.stream().anyMatch(row -> row.isMissing(column)));
  }

  private int usableNeighbours(int size, String label) {
    if (size < 2) {
      throw new IllegalArgumentException(
          "SMOTE needs at least two training rows of class '" + label + "', and has " + size + ".");
    }
    if (size <= nearestNeighbors) {
      System.err.printf(
          "SMOTE lowered K from %d to %d, as class '%s' has only %d training rows.%n",
          nearestNeighbors, size - 1, label, size);
    }
    return Math.min(nearestNeighbors, size - 1);
  }

  /** How many new rows each row makes; a random few share the remainder. */
  static int[] offspringCounts(int size, int total, Random random) {
    int[] counts = new int[size];
    Arrays.fill(counts, total / size);
    int extra = total % size;
    if (extra >= 1) {
      List<Integer> order = new ArrayList<>(size);
      for (int row = 0; row < size; row++) {
        order.add(row);
      }
      Collections.shuffle(order, random);
      order.subList(0, extra).forEach(row -> counts[row]++);
    }
    return counts;
  }

  static double[] synthesise(
      Instances header, double[][] rows, int row, int[] neighbours, boolean skips, Random random) {
    double[] own = rows[row];
    double[] other = rows[neighbours[random.nextInt(neighbours.length)]];
    double[] values = new double[own.length];
    for (int column = 0; column < values.length; column++) {
      Attribute attribute = header.attribute(column);
      if (attribute.isNumeric()) {
        // Dates too: the package leaves them their fraction of a millisecond.
        values[column] = own[column] + random.nextDouble() * (other[column] - own[column]);
        if (skips && !Double.isFinite(values[column])) {
          values[column] = own[column]; // so that new rows have gaps as often as real ones
        }
      } else if (column != header.classIndex()) {
        int[] votes = new int[Math.max(1, attribute.numValues())];
        for (int at = -1; at < neighbours.length; at++) {
          double label = (at < 0 ? own : rows[neighbours[at]])[column];
          votes[(int) label] += skips && Double.isNaN(label) ? 0 : 1;
        }
        int winner = Utils.maxIndex(votes);
        values[column] = attribute.numValues() == 0 || votes[winner] == 0 ? Double.NaN : winner;
      }
    }
    return values;
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Collections.enumeration(
        List.of(
            new Option("\tClass, from 1 (default 0, the smallest)", "C", 1, "-C <class>"),
            new Option("\tNumber of nearest neighbours (default 5)", "K", 1, "-K <number>"),
            new Option("\tPercentage of rows to add (default 100)", "P", 1, "-P <percentage>"),
            new Option(
                "\tGrow the class to this share of the largest other class (default 0, off).\n"
                    + "\t-P is then the most to add, by default without limit",
                "R",
                1,
                "-R <ratio>"),
            new Option("\tRandom seed (default 1)", "S", 1, "-S <seed>"),
            new Option("\t" + skipGapsTipText(), "skip-gaps", 0, "-skip-gaps")));
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    setClassValue(option('C', options, "0"));
    setNearestNeighbors(Integer.parseInt(option('K', options, "5")));
    setRatio(Double.parseDouble(option('R', options, "0")));
    setPercentage(Double.parseDouble(option('P', options, ratio > 0 ? "Infinity" : "100")));
    setRandomSeed(Integer.parseInt(option('S', options, "1")));
    setSkipGaps(Utils.getFlag("skip-gaps", options));
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(List.of("-C", classValue, "-K", "" + nearestNeighbors));
    if (ratio == 0 || Double.isFinite(percentage)) {
      Collections.addAll(options, "-P", "" + percentage);
    }
    if (ratio > 0) {
      Collections.addAll(options, "-R", "" + ratio);
    }
    Collections.addAll(options, "-S", "" + randomSeed);
    if (skipGaps) {
      options.add("-skip-gaps");
    }
    return options.toArray(new String[0]);
  }

  public String skipGapsTipText() {
    return "Keep missing cells, rows without a class and dates out of distances and votes.";
  }

  public boolean getSkipGaps() {
    return skipGaps;
  }

  public void setSkipGaps(boolean value) {
    skipGaps = value;
  }

  public String getClassValue() {
    return classValue;
  }

  public void setClassValue(String value) {
    classValue = value;
  }

  public int getNearestNeighbors() {
    return nearestNeighbors;
  }

  public void setNearestNeighbors(int value) {
    if (value < 1) {
      throw new IllegalArgumentException("-K must be at least 1, not " + value);
    }
    nearestNeighbors = value;
  }

  public double getPercentage() {
    return percentage;
  }

  public void setPercentage(double value) {
    if (!(value >= 0)) {
      throw new IllegalArgumentException("-P must be 0 or more, not " + value);
    }
    percentage = value;
  }

  public double getRatio() {
    return ratio;
  }

  public void setRatio(double value) {
    ratio = checkedRatio(value);
  }

  public int getRandomSeed() {
    return randomSeed;
  }

  public void setRandomSeed(int value) {
    randomSeed = value;
  }

  public static void main(String[] arguments) {
    runFilter(new FastSMOTE(), arguments);
  }
}
