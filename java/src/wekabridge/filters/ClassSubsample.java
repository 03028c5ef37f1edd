package wekabridge.filters;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** Cuts one class down at random and leaves the others whole, which SpreadSubsample cannot do. */
public class ClassSubsample extends FirstBatchFilter
    implements Randomizable, WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;

  private String classValue = "first";
  private int maxCount = 100;
  private int seed = 1;
  /** 0 is none, which is also what a model stored without this field gets. */
  private double ratio;
  /** Null in such a model. */
  private String minority = "0";

  public String globalInfo() {
    return "Keeps a random sample of one class, without replacement, and all other rows.";
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.enableAllAttributes();
    return result;
  }

  @Override
  protected List<Instance> resample(Instances training) {
    int label = chosenClass(classValue, training);
    List<Integer> members = new ArrayList<>();
    for (int row = 0; row < training.size(); row++) {
      if (training.get(row).classValue() == label) {
        members.add(row);
      }
    }
    Collections.shuffle(members, new Random(seed));
    BitSet dropped = new BitSet();
    int kept = Math.min(ratio > 0 ? countAtRatio(training) : maxCount, members.size());
    members.subList(kept, members.size()).forEach(dropped::set);
    List<Instance> output = new ArrayList<>();
    for (int row = 0; row < training.size(); row++) {
      if (!dropped.get(row)) {
        output.add(training.get(row));
      }
    }
    return output;
  }

  private int countAtRatio(Instances training) {
    int label = chosenClass(getMinority(), training);
    int size = classCounts(training)[label];
    if (size == 0) {
      String name = training.classAttribute().value(label);
      System.err.println("No rows were cut where there was none of class '" + name + "'.");
      return training.size();
    }
    return (int) Math.rint(size / ratio);
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Collections.enumeration(
        List.of(
            new Option("\tClass to cut, from 1 (default first)", "C", 1, "-C <class>"),
            new Option("\tNumber of its rows to keep (default 100)", "N", 1, "-N <number>"),
            new Option(
                "\tIn place of -N: cut until class -M is this share of it (default 0, off)",
                "R",
                1,
                "-R <ratio>"),
            new Option("\tClass that -R measures (default 0, the smallest)", "M", 1, "-M <class>"),
            new Option("\tRandom seed (default 1)", "S", 1, "-S <seed>")));
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    setClassValue(option('C', options, "first"));
    setRatio(Double.parseDouble(option('R', options, "0")));
    // The options of the other mode are left over, and so refused.
    if (ratio > 0) {
      setMinority(option('M', options, "0"));
    } else {
      setMaxCount(Integer.parseInt(option('N', options, "100")));
    }
    setSeed(Integer.parseInt(option('S', options, "1")));
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    if (ratio > 0) {
      return new String[] {
        "-C", classValue, "-M", getMinority(), "-R", "" + ratio, "-S", "" + seed
      };
    }
    return new String[] {"-C", classValue, "-N", "" + maxCount, "-S", "" + seed};
  }

  public String getClassValue() {
    return classValue;
  }

  public void setClassValue(String value) {
    classValue = value;
  }

  public int getMaxCount() {
    return maxCount;
  }

  public void setMaxCount(int value) {
    if (value < 0) {
      throw new IllegalArgumentException("-N must be 0 or more, not " + value);
    }
    maxCount = value;
  }

  public double getRatio() {
    return ratio;
  }

  public void setRatio(double value) {
    ratio = checkedRatio(value);
  }

  public String getMinority() {
    return minority == null ? "0" : minority;
  }

  public void setMinority(String value) {
    minority = value;
  }

  @Override
  public int getSeed() {
    return seed;
  }

  @Override
  public void setSeed(int value) {
    seed = value;
  }

  public static void main(String[] arguments) {
    runFilter(new ClassSubsample(), arguments);
  }
}
