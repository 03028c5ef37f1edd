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
 * <p>Like the package's filter, this is neither Randomizable nor a WeightedInstancesHandler: either
 * would make FilteredClassifier draw other seeds.
 */
public class FastSMOTE extends FirstBatchFilter {
  private static final long serialVersionUID = 1L;

  private String classValue = "0";
  private int nearestNeighbors = 5;
  private double percentage = 100;
  private int randomSeed = 1;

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
      if ((int) row.classValue() == label) {
        minority.add(row);
      }
    }
    int size = minority.size();
    int k = usableNeighbours(size, training.classAttribute().value(label));
    if (size * (percentage / 100) > Integer.MAX_VALUE - output.size()) {
      throw new IllegalArgumentException("SMOTE cannot make " + percentage + "% more rows.");
    }
    if (minority.stream().anyMatch(Instance::hasMissingValue) || hasMissingLabel(training)) {
      System.err.println(
          "SMOTE met missing values. As in Weka's SMOTE package, a missing number makes a row's"
              + " neighbours arbitrary, and a missing label counts as the first label."
              + " ReplaceMissingValues before SMOTE avoids both.");
    }

    Space space = new Space(training, minority);
    int[][] neighbours = Neighbours.nearest(space, k);
    Random random = new Random(randomSeed);
    int[] offspring = offspringCounts(size, random);
    for (int row = 0; row < size; row++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      for (int made = 0; made < offspring[row]; made++) {
        double[] values = synthesise(training, space.rows, row, neighbours[row], random);
        values[training.classIndex()] = label;
        output.add(new DenseInstance(1, values));
      }
    }
    return output;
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

  /** How many new rows each row makes; a random few share the fraction of the percentage. */
  private int[] offspringCounts(int size, Random random) {
    double whole = Math.floor(percentage / 100);
    int[] counts = new int[size];
    Arrays.fill(counts, (int) whole);
    int extra = (int) ((percentage / 100 - whole) * size);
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

  private static double[] synthesise(
      Instances header, double[][] rows, int row, int[] neighbours, Random random) {
    double[] own = rows[row];
    double[] other = rows[neighbours[random.nextInt(neighbours.length)]];
    double[] values = new double[own.length];
    for (int column = 0; column < values.length; column++) {
      Attribute attribute = header.attribute(column);
      if (attribute.isNumeric()) {
        // Dates too: the package leaves them their fraction of a millisecond.
        values[column] = own[column] + random.nextDouble() * (other[column] - own[column]);
      } else if (column != header.classIndex()) {
        int[] votes = new int[Math.max(1, attribute.numValues())];
        votes[(int) own[column]]++;
        for (int neighbour : neighbours) {
          votes[(int) rows[neighbour][column]]++;
        }
        values[column] = attribute.numValues() == 0 ? Double.NaN : Utils.maxIndex(votes);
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
            new Option("\tRandom seed (default 1)", "S", 1, "-S <seed>")));
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    setClassValue(option('C', options, "0"));
    setNearestNeighbors(Integer.parseInt(option('K', options, "5")));
    setPercentage(Double.parseDouble(option('P', options, "100")));
    setRandomSeed(Integer.parseInt(option('S', options, "1")));
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    return new String[] {
      "-C", classValue, "-K", "" + nearestNeighbors, "-P", "" + percentage, "-S", "" + randomSeed
    };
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
