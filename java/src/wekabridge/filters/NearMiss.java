package wekabridge.filters;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import weka.core.Utils;

/** Under-sampling that keeps rows by their distance from the smallest class. */
public class NearMiss extends DirectedSampler {
  private static final long serialVersionUID = 1L;

  private int version = 1;
  private int neighbours = 3;
  private int shortlist = 3;
  private double ratio = 1;

  @Override
  String purpose() {
    return "Cuts every larger class down to the size of the smallest. Version 1 keeps the rows"
        + " closest to their nearest minority rows, and version 2 those closest to their farthest."
        + " Version 3 lists each minority row's nearest rows, and keeps the most distant of those.";
  }

  @Override
  List<Instance> resample(Instances training, Survey survey) throws InterruptedException {
    int[] minority = survey.membersOf(minority(training));
    BitSet kept = new BitSet();
    kept.set(0, survey.classes.length);
    for (Map.Entry<Integer, Integer> each : classesToCut(training, survey.counts).entrySet()) {
      int[] members = survey.membersOf(each.getKey());
      long goal = each.getValue() == Targets.ANY ? (long) (minority.length / ratio) : each.getValue();
      int[] rows = candidates(survey, members, minority);
      if (rows.length < Math.min(goal, members.length)) {
        System.err.printf(
            "NearMiss kept fewer rows of class '%s' than were asked for, since version 3 keeps only"
                + " the %d nearest to each minority row, and they share them. Raise m_neighbors"
                + " (-M), or use version 1.%n",
            training.classAttribute().value(each.getKey()), shortlist);
      }
      double[] distances = summedDistances(survey, rows, minority);
      Arrays.stream(members).forEach(kept::clear);
      IntStream.range(0, rows.length)
          .boxed()
          .sorted(Comparator.comparingDouble(at -> version == 3 ? -distances[at] : distances[at]))
          .limit(goal)
          .forEach(at -> kept.set(rows[at]));
    }
    return keeping(training, kept);
  }

  private int[] candidates(Survey survey, int[] members, int[] minority)
      throws InterruptedException {
    if (version != 3) {
      return members;
    }
    Nearest[] found = survey.nearest(minority, members, shortlist);
    return Arrays.stream(found).flatMapToInt(f -> Arrays.stream(f.rows)).distinct().sorted().toArray();
  }

  private double[] summedDistances(Survey survey, int[] rows, int[] minority)
      throws InterruptedException {
    if (version != 2) {
      Nearest[] found = survey.nearest(rows, minority, neighbours);
      return Arrays.stream(found).mapToDouble(Nearest::summedDistance).toArray();
    }
    double[][] block = survey.space.block(minority);
    double[] squares = new double[minority.length];
    double[] spare = new double[minority.length];
    double[] sums = new double[rows.length];
    for (int at = 0; at < rows.length; at++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      survey.space.squaredDistances(survey.space.points[rows[at]], block, spare.length, squares, spare);
      for (int taken = 0; taken < Math.min(neighbours, squares.length); taken++) {
        int farthest = Utils.maxIndex(squares);
        sums[at] += Math.sqrt(squares[farthest]);
        squares[farthest] = -1;
      }
    }
    return sums;
  }

  @Override
  List<Setting> settings() {
    return List.of(
        new Setting("V", versionTipText(), version, text -> setVersion(Integer.parseInt(text))),
        new Setting(
            "K", neighboursTipText(), neighbours, text -> setNeighbours(Integer.parseInt(text))),
        new Setting(
            "M", shortlistTipText(), shortlist, text -> setShortlist(Integer.parseInt(text))),
        new Setting("R", ratioTipText(), ratio, text -> setRatio(Double.parseDouble(text))));
  }

  public String versionTipText() {
    return "The version: 1, 2 or 3 (default 1).";
  }

  public int getVersion() {
    return version;
  }

  public void setVersion(int value) {
    if (value < 1 || value > 3) {
      throw new IllegalArgumentException("-V must be 1, 2 or 3, not " + value);
    }
    version = value;
  }

  public String neighboursTipText() {
    return "The number of minority rows that a distance is summed over (default 3).";
  }

  public int getNeighbours() {
    return neighbours;
  }

  public void setNeighbours(int value) {
    neighbours = Setting.atLeastOne("-K", value);
  }

  public String shortlistTipText() {
    return "In version 3, how many rows each minority row puts on the list (default 3).";
  }

  public int getShortlist() {
    return shortlist;
  }

  public void setShortlist(int value) {
    shortlist = Setting.atLeastOne("-M", value);
  }

  public String ratioTipText() {
    return "Cut a class until the smallest is this share of it (default 1).";
  }

  public double getRatio() {
    return ratio;
  }

  public void setRatio(double value) {
    ratio = Setting.share("-R", value);
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Inderjeet Mani and Jianping Zhang",
        2003,
        "kNN Approach to Unbalanced Data Distributions",
        "ICML Workshop on Learning from Imbalanced Datasets");
  }

  public static void main(String[] arguments) {
    runFilter(new NearMiss(), arguments);
  }
}
