package wekabridge.filters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Randomizable;
import weka.core.Utils;

/** SMOTE that chooses how many new rows each row seeds. A new row has the weight of its seed. */
public abstract class DirectedOverSampler extends DirectedSampler implements Randomizable {
  private static final long serialVersionUID = 1L;

  private String classValue = "all";
  private int neighbours = 5;
  private double ratio = 1;
  private int seed = 1;

  /** How many new rows each member of a class seeds, if about {@code wanted} are to be made. */
  abstract int[] offspringCounts(Survey survey, int[] members, int wanted, Random random)
      throws InterruptedException;

  @Override
  List<Instance> resample(Instances training, Survey survey) throws Exception {
    List<Instance> output = new ArrayList<>(training);
    Random random = new Random(seed);
    double byRatio = ratio * survey.counts[Utils.maxIndex(survey.counts)];
    double minority = survey.counts[minority(training)];
    for (Map.Entry<Integer, Integer> each : targetsOr(survey.counts, label -> true).entrySet()) {
      int label = each.getKey();
      int size = survey.counts[label];
      // A class below the minority grows only by the minority's factor.
      double share = Math.min(1, size / minority);
      int goal = each.getValue() == Targets.ANY ? (int) (byRatio * share) : each.getValue();
      boolean isChosen = classValue.equals("all") || chosenClass(classValue, training) == label;
      if (!isChosen || size >= goal) {
        continue;
      }
      int[] offspring = offspringCounts(survey, survey.membersOf(label), goal - size, random);
      if (share == 1 && Arrays.stream(offspring).sum() == 0) {
        System.err.printf(
            "%s added no rows where no row of class '%s' lies on the border with another class.%n",
            getClass().getSimpleName(), training.classAttribute().value(label));
      }
      Interpolator interpolator = new Interpolator(training, survey, label, neighbours);
      for (int member = 0; member < size; member++) {
        for (int made = 0; made < offspring[member]; made++) {
          output.add(interpolator.from(member, random));
        }
      }
    }
    return output;
  }

  @Override
  List<Setting> settings() {
    return List.of(
        new Setting("C", classValueTipText(), classValue, this::setClassValue),
        new Setting(
            "K", neighboursTipText(), neighbours, text -> setNeighbours(Integer.parseInt(text))),
        new Setting("R", ratioTipText(), ratio, text -> setRatio(Double.parseDouble(text))),
        new Setting("S", seedTipText(), seed, text -> setSeed(Integer.parseInt(text))));
  }

  public String classValueTipText() {
    return "The class to grow, from 1; 0 is the smallest (default all but the largest).";
  }

  public String getClassValue() {
    return classValue;
  }

  public void setClassValue(String value) {
    classValue = value;
  }

  public String neighboursTipText() {
    return "The number of nearest neighbours (default 5).";
  }

  public int getNeighbours() {
    return neighbours;
  }

  public void setNeighbours(int value) {
    neighbours = Setting.atLeastOne("-K", value);
  }

  public String ratioTipText() {
    return "Grow a class to this share of the largest (default 1).";
  }

  public double getRatio() {
    return ratio;
  }

  public void setRatio(double value) {
    ratio = Setting.share("-R", value);
  }

  public String seedTipText() {
    return "The random seed (default 1).";
  }

  @Override
  public int getSeed() {
    return seed;
  }

  @Override
  public void setSeed(int value) {
    seed = value;
  }
}
