package wekabridge.classifiers;

import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.RandomizableMultipleClassifiersCombiner;
import weka.classifiers.functions.Logistic;
import weka.classifiers.meta.LogitBoost;
import weka.classifiers.trees.REPTree;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import wekabridge.fast.SideBySide;
import wekabridge.filters.Citation;
import wekabridge.filters.Setting;

/** Members whose scores are combined by a {@link Blend} that is fitted on inner folds. */
public class Stack extends RandomizableMultipleClassifiersCombiner
    implements TechnicalInformationHandler, WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;

  private int folds = 4;

  /** Null unless the inner folds were run elsewhere. */
  private Blend given;

  /** Null until it is trained. */
  private Blend fitted;

  public Stack() {
    m_Classifiers = defaultMembers();
  }

  private static Classifier[] defaultMembers() {
    Logistic linear = new Logistic();
    linear.setRidge(1);
    linear.setMaxIts(200);
    RandomForest forest = new RandomForest();
    ((RandomTree) forest.getClassifier()).setMinNum(5);
    REPTree tree = new REPTree();
    tree.setMaxDepth(2);
    tree.setMinNum(20);
    tree.setNoPruning(true);
    LogitBoost boosted = new LogitBoost();
    boosted.setClassifier(tree);
    boosted.setNumIterations(100);
    boosted.setShrinkage(0.2);
    boosted.setUseEstimatedPriors(true);
    return new Classifier[] {linear, forest, boosted};
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    getCapabilities().testWithFail(data);
    if (given != null
        && (given.weights().length != m_Classifiers.length || given.classes() != data.numClasses())) {
      throw new IllegalArgumentException(
          "-blend needs a weight for each member, and an intercept for each class.");
    }
    fitted = given == null ? blendOnInnerFolds(data) : given;
    train(m_Classifiers, data);
  }

  private Blend blendOnInnerFolds(Instances data) throws Exception {
    Instances rows = new Instances(data, data.size());
    data.stream().filter(row -> !row.classIsMissing() && row.weight() > 0).forEach(rows::add);
    int count = rows.size() < 2 ? 0 : Math.min(folds, rows.size());
    Instances tested = new Instances(rows, rows.size());
    double[][] scores = new double[m_Classifiers.length][count == 0 ? 0 : rows.size() * rows.numClasses()];
    Random random = new Random(getSeed());
    rows.randomize(random);
    rows.stratify(Math.max(2, count));
    for (int fold = 0; fold < count; fold++) {
      Instances training = rows.trainCV(count, fold, random);
      Classifier[] members = new Classifier[m_Classifiers.length];
      for (int at = 0; at < members.length; at++) {
        members[at] = AbstractClassifier.makeCopy(m_Classifiers[at]);
      }
      train(members, training);
      for (Instance row : rows.testCV(count, fold)) {
        Instance blanked = (Instance) row.copy();
        blanked.setClassMissing();
        double[][] own = scoresOf(members, blanked);
        for (int at = 0; at < members.length; at++) {
          System.arraycopy(own[at], 0, scores[at], tested.size() * row.numClasses(), row.numClasses());
        }
        tested.add(row);
      }
    }
    return Blend.fit(
        scores,
        tested.stream().mapToInt(row -> (int) row.classValue()).toArray(),
        tested.stream().mapToDouble(Instance::weight).toArray(),
        rows.numClasses());
  }

  private void train(Classifier[] members, Instances rows) throws Exception {
    SideBySide.train(members.length, rows, at -> () -> train(members[at], new Instances(rows)));
  }

  private void train(Classifier member, Instances rows) throws Exception {
    boolean takesRows = member instanceof WeightedInstancesHandler || rows.allInstanceWeightsIdentical();
    member.buildClassifier(takesRows ? rows : rows.resampleWithWeights(new Random(getSeed())));
  }

  private static double[][] scoresOf(Classifier[] members, Instance row) throws Exception {
    double[][] scores = new double[members.length][];
    for (int at = 0; at < members.length; at++) {
      scores[at] = members[at].distributionForInstance(row);
    }
    return scores;
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return fitted.combine(scoresOf(m_Classifiers, row));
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

  @Override
  public String toString() {
    if (fitted == null) {
      return "Stack: No model built yet.";
    }
    StringBuilder text = new StringBuilder("Stack of " + m_Classifiers.length + " members\n");
    for (int at = 0; at < m_Classifiers.length; at++) {
      double weight = fitted.weights()[at];
      text.append("\nMember " + (at + 1) + ", with a weight of " + Utils.doubleToString(weight, 4));
      text.append(", a share of " + Utils.doubleToString(weight / Utils.sum(fitted.weights()), 4));
      text.append("\n\n" + m_Classifiers[at] + "\n");
    }
    return text.toString();
  }

  public String globalInfo() {
    return Citation.after(
        "Combines its members by a logistic regression on their log odds, which is fitted on inner"
            + " folds. Each weight is positive, and is drawn toward an equal share. The default"
            + " members are Logistic, RandomForest and LogitBoost over small trees.",
        this);
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of("David H. Wolpert", 1992, "Stacked Generalization", "Neural Networks 5, 241-259");
  }

  private List<Setting> settings() {
    return List.of(
        new Setting("X", numFoldsTipText(), folds, text -> setNumFolds(Integer.parseInt(text))),
        new Setting("blend", blendTipText(), getBlend(), this::setBlend));
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Setting.listed(settings(), super.listOptions());
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    boolean namesMembers = Arrays.asList(options).contains("-B");
    Setting.read(settings(), options);
    super.setOptions(options);
    if (!namesMembers) {
      m_Classifiers = defaultMembers();
    }
  }

  @Override
  public String[] getOptions() {
    return Setting.written(settings(), super.getOptions());
  }

  public String numFoldsTipText() {
    return "The number of inner folds (default 4).";
  }

  public int getNumFolds() {
    return folds;
  }

  public void setNumFolds(int value) {
    if (value < 2) {
      throw new IllegalArgumentException("-X must be at least 2, not " + value);
    }
    folds = value;
  }

  public String blendTipText() {
    return "Fixed weights/intercepts/smoothing, in place of inner folds (default none).";
  }

  public String getBlend() {
    return given == null ? "" : given.toString();
  }

  public void setBlend(String value) {
    given = value.isEmpty() ? null : Blend.parse(value);
  }

  public static void main(String[] arguments) {
    runClassifier(new Stack(), arguments);
  }
}
