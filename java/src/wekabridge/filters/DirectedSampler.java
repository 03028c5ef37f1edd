package wekabridge.filters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** A sampler that is guided by each row's nearest neighbours. Rows without a class stay. */
public abstract class DirectedSampler extends FirstBatchFilter
    implements TechnicalInformationHandler, WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;

  /** Both are null in a model that was stored without them. */
  private String positive;

  private String targets;

  /** Returns the rows that replace the training rows. There are at least two classes. */
  abstract List<Instance> resample(Instances training, Survey survey) throws Exception;

  abstract List<Setting> settings();

  abstract String purpose();

  public String globalInfo() {
    return Citation.after(purpose(), this);
  }

  @Override
  protected List<Instance> resample(Instances training) throws Exception {
    if (Arrays.stream(classCounts(training)).filter(count -> count > 0).count() < 2) {
      return new ArrayList<>(training);
    }
    return resample(training, new Survey(training));
  }

  int minority(Instances training) {
    return minorityClass(getPositive(), training);
  }

  /** The classes of -targets with their sizes, or else those that are wanted by default. */
  Map<Integer, Integer> targetsOr(int[] counts, IntPredicate isWanted) {
    Map<Integer, Integer> sizes = Targets.read(getTargets(), counts.length);
    if (sizes.isEmpty()) {
      IntStream.range(0, counts.length).filter(isWanted).forEach(c -> sizes.put(c, Targets.ANY));
    }
    sizes.keySet().removeIf(label -> counts[label] == 0);
    return sizes;
  }

  /** By default, the minority and any class below it keep their rows. */
  Map<Integer, Integer> classesToCut(Instances training, int[] counts) {
    int minority = minority(training);
    return targetsOr(counts, label -> label != minority && counts[label] >= counts[minority]);
  }

  private List<Setting> allSettings() {
    List<Setting> all = new ArrayList<>(settings());
    all.add(new Setting("positive", positiveTipText(), getPositive(), this::setPositive));
    all.add(new Setting("targets", targetsTipText(), getTargets(), this::setTargets));
    return all;
  }

  /** The training rows in their order, without those of the survey's that are not kept. */
  static List<Instance> keeping(Instances training, BitSet kept) {
    List<Instance> output = new ArrayList<>();
    int surveyed = 0;
    for (Instance row : training) {
      if (row.classIsMissing() || kept.get(surveyed++)) {
        output.add(row);
      }
    }
    return output;
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Setting.listed(allSettings(), Collections.emptyEnumeration());
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    Setting.read(allSettings(), options);
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    return Setting.written(allSettings());
  }

  public String positiveTipText() {
    return "The class to treat as the minority, from 1 (default the smallest).";
  }

  public String getPositive() {
    return positive == null ? "" : positive;
  }

  public void setPositive(String value) {
    positive = value;
  }

  public String targetsTipText() {
    return "The only classes to sample, from 1, as in 1,3, or with their new sizes: 1:200,3:50.";
  }

  public String getTargets() {
    return targets == null ? "" : targets;
  }

  public void setTargets(String value) {
    targets = Targets.checked(value);
  }
}
