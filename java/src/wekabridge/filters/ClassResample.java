package wekabridge.filters;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.Utils;

/** Gives each class a size of its own, which Resample and SpreadSubsample cannot do. */
public class ClassResample extends FirstBatchFilter implements Randomizable {
  private static final long serialVersionUID = 1L;

  private String targets = "";
  private int seed = 1;

  public String globalInfo() {
    return "Brings each listed class to its size, by dropping random rows or by adding random"
        + " copies. All other rows stay.";
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.enableAllAttributes();
    return result;
  }

  @Override
  protected List<Instance> resample(Instances training) {
    Random random = new Random(seed);
    BitSet dropped = new BitSet();
    List<Instance> copies = new ArrayList<>();
    for (Map.Entry<Integer, Integer> each : Targets.read(targets, training.numClasses()).entrySet()) {
      List<Integer> members = new ArrayList<>();
      IntStream.range(0, training.size())
          .filter(row -> training.get(row).classValue() == each.getKey())
          .forEach(members::add);
      int size = each.getValue();
      if (size == Targets.ANY || members.isEmpty()) {
        continue;
      }
      Collections.shuffle(members, random);
      members.stream().skip(size).forEach(dropped::set);
      for (int count = members.size(); count < size; count++) {
        copies.add((Instance) training.get(members.get(random.nextInt(members.size()))).copy());
      }
    }
    List<Instance> output = new ArrayList<>();
    IntStream.range(0, training.size())
        .filter(row -> !dropped.get(row))
        .forEach(row -> output.add(training.get(row)));
    output.addAll(copies);
    return output;
  }

  private List<Setting> settings() {
    return List.of(
        new Setting("targets", targetsTipText(), targets, this::setTargets),
        new Setting("S", seedTipText(), seed, text -> setSeed(Integer.parseInt(text))));
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Setting.listed(settings(), Collections.emptyEnumeration());
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    Setting.read(settings(), options);
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    return Setting.written(settings());
  }

  public String targetsTipText() {
    return "The classes, from 1, with their new sizes, as in 1:200,3:50.";
  }

  public String getTargets() {
    return targets;
  }

  public void setTargets(String value) {
    targets = Targets.checked(value);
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

  public static void main(String[] arguments) {
    runFilter(new ClassResample(), arguments);
  }
}
