package wekabridge.classifiers;

import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.RandomizableIteratedSingleClassifierEnhancer;
import weka.classifiers.trees.J48;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import wekabridge.fast.SideBySide;
import wekabridge.filters.Citation;
import wekabridge.filters.FirstBatchFilter;
import wekabridge.filters.Setting;

/** Members that each learn from their own sample, and vote. Rows without a class are left out. */
public abstract class Ensemble extends RandomizableIteratedSingleClassifierEnhancer
    implements TechnicalInformationHandler, WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;

  private double ratio = 1;

  /** Null in a model that was stored without this field. */
  private String positive;

  /** How much each member's opinion counts. Null until it is trained. */
  double[] says;

  /** The rows of each class in all the samples together. */
  private double[] sampledCounts;

  Ensemble() {
    m_Classifier = new J48();
  }

  /** Trains the members and gives them their says. */
  abstract void train(Strata strata, Random random) throws Exception;

  /** The rows that a member learns from, with their weights as they are now. */
  abstract Instances sample(Strata strata, int member, Random random) throws Exception;

  abstract String purpose();

  /** Whether its samples are sized by the weight of the classes, and not by their rows. */
  boolean makesUpWeight() {
    return false;
  }

  /** What a member adds to each class, before its say is counted. */
  double[] opinion(Classifier member, Instance row) throws Exception {
    return member.distributionForInstance(row);
  }

  /** Nothing for any class but the likeliest, which gets its probability, or else 1. */
  static double[] likeliest(double[] probabilities, boolean keepsProbability) {
    int best = Utils.maxIndex(probabilities);
    double[] vote = new double[probabilities.length];
    vote[best] = keepsProbability ? probabilities[best] : Math.signum(probabilities[best]);
    return vote;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    getCapabilities().testWithFail(data);
    Instances rows = new Instances(data, data.size());
    data.stream().filter(row -> !row.classIsMissing() && row.weight() > 0).forEach(rows::add);
    if (rows.isEmpty()) {
      throw new IllegalArgumentException("No training row has both a class and a weight.");
    }
    Setting.atLeastOne("-I", m_NumIterations);
    super.buildClassifier(rows);
    says = new double[m_NumIterations];
    sampledCounts = new double[rows.numClasses()];
    Strata strata = new Strata(rows, FirstBatchFilter.minorityClass(getPositive(), rows));
    if (!makesUpWeight()) {
      strata.balanceWeights(ratio);
    }
    train(strata, new Random(getSeed()));
  }

  void trainMember(int at, Strata strata, Random random) throws Exception {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
    prepareMember(at, strata, random).run();
  }

  /** Draws all that the member takes from the random numbers, and leaves only its training. */
  SideBySide.Training prepareMember(int at, Strata strata, Random random) throws Exception {
    Classifier member = m_Classifiers[at];
    Instances sample = sample(strata, at, random);
    // Weka's trees count weights as rows, so the weights are scaled to a mean of 1.
    boolean areEqual = sample.allInstanceWeightsIdentical();
    double mean = sample.sumOfWeights() / sample.size();
    for (Instance row : sample) {
      row.setWeight(areEqual ? 1 : row.weight() / mean);
      sampledCounts[(int) row.classValue()]++;
    }
    boolean takesRows = areEqual || member instanceof WeightedInstancesHandler;
    Instances given = takesRows ? sample : sample.resampleWithWeights(random);
    if (member instanceof Randomizable) {
      ((Randomizable) member).setSeed(random.nextInt());
    }
    return () -> member.buildClassifier(given);
  }

  double[] votes(Instance row) throws Exception {
    double[] votes = new double[row.numClasses()];
    for (int at = 0; at < says.length; at++) {
      double[] opinion = opinion(m_Classifiers[at], row);
      for (int label = 0; label < votes.length; label++) {
        votes[label] += says[at] * opinion[label];
      }
    }
    return votes;
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    double[] votes = votes(row);
    if (Utils.sum(votes) > 0) {
      Utils.normalize(votes);
    }
    return votes;
  }

  /** The trained members. */
  public Classifier[] members() {
    return Arrays.copyOf(m_Classifiers, says.length);
  }

  /** How much each member's vote counts. */
  public double[] says() {
    return says.clone();
  }

  /** The rows of each class that a member learned from, on average. */
  public double[] meanSampleCounts() {
    return Arrays.stream(sampledCounts).map(count -> count / says.length).toArray();
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.disableAllClasses();
    result.disableAllClassDependencies();
    result.enable(Capability.NOMINAL_CLASS);
    result.enable(Capability.MISSING_CLASS_VALUES);
    return result;
  }

  /** For an ensemble that measures distances, which text has none of. */
  static Capabilities withoutText(Capabilities capabilities) {
    capabilities.disable(Capability.STRING_ATTRIBUTES);
    capabilities.disable(Capability.RELATIONAL_ATTRIBUTES);
    capabilities.disableDependency(Capability.STRING_ATTRIBUTES);
    capabilities.disableDependency(Capability.RELATIONAL_ATTRIBUTES);
    return capabilities;
  }

  @Override
  public String toString() {
    String name = getClass().getSimpleName();
    if (says == null) {
      return name + ": No model built yet.";
    }
    StringBuilder text = new StringBuilder(name + " of " + says.length + " members\n");
    for (int at = 0; at < says.length; at++) {
      text.append("\nMember " + (at + 1) + ", with a say of " + Utils.doubleToString(says[at], 4));
      text.append("\n\n" + m_Classifiers[at] + "\n");
    }
    return text.toString();
  }

  public String globalInfo() {
    return Citation.after(purpose(), this);
  }

  @Override
  protected String defaultClassifierString() {
    return J48.class.getName();
  }

  List<Setting> settings() {
    return List.of(
        new Setting("R", ratioTipText(), ratio, text -> setRatio(Double.parseDouble(text))),
        new Setting("positive", positiveTipText(), getPositive(), this::setPositive));
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Setting.listed(settings(), super.listOptions());
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    Setting.read(settings(), options);
    super.setOptions(options);
    Setting.atLeastOne("-I", m_NumIterations);
  }

  @Override
  public String[] getOptions() {
    return Setting.written(settings(), super.getOptions());
  }

  public String ratioTipText() {
    return "The size of the minority over the largest's, as a member sees them (default 1).";
  }

  public double getRatio() {
    return ratio;
  }

  public void setRatio(double value) {
    ratio = Setting.share("-R", value);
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
}
