package wekabridge.fast;

import java.util.Arrays;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.UnaryOperator;
import weka.classifiers.Classifier;
import weka.classifiers.MultipleClassifiersCombiner;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.CostSensitiveClassifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.meta.Vote;
import weka.classifiers.trees.RandomForest;
import weka.core.Capabilities;
import weka.core.Instances;
import weka.core.WeightedInstancesHandler;
import wekabridge.classifiers.Stack;

/**
 * Fits one model on all the threads of a pool. While it trains, subclasses that use {@link
 * SideBySide} stand in for Weka's ensembles. Weka's own -num-slots would show in the stored options,
 * and hides the failure of a member.
 */
public final class AllCores {
  private AllCores() {}

  /** Trains a private copy, on a thread of a pool that has no other job, and returns it. */
  public static Classifier fit(Classifier untrained, Instances rows) throws Exception {
    ThreadPoolExecutor pool = SpareCores.pool();
    if (pool.getMaximumPoolSize() == 1) {
      untrained.buildClassifier(rows);
      return untrained;
    }
    Classifier model = replacing(untrained, AllCores::standIn);
    SideBySide.POOL.set(pool);
    model.buildClassifier(rows);
    return replacing(model, each -> each instanceof StandIn ? ((StandIn) each).stock() : each);
  }

  /** It goes into the wrappers that train their very members, and no copies. */
  private static Classifier replacing(Classifier model, UnaryOperator<Classifier> replace) {
    Class<?> type = model.getClass();
    if (type == FilteredClassifier.class || type == CostSensitiveClassifier.class) {
      SingleClassifierEnhancer wrapper = (SingleClassifierEnhancer) model;
      wrapper.setClassifier(replacing(wrapper.getClassifier(), replace));
    } else if (type == Vote.class || type == Voters.class || type == Stack.class) {
      Classifier[] members = ((MultipleClassifiersCombiner) model).getClassifiers();
      Arrays.setAll(members, at -> replacing(members[at], replace));
    }
    return replace.apply(model);
  }

  private static Classifier standIn(Classifier model) {
    Class<?> type = model.getClass();
    if (type == Vote.class && ((Vote) model).getPreBuiltClassifiers().length == 0) {
      return Fields.copy(Vote.class, (Vote) model, new Voters());
    }
    if (type == RandomForest.class && ((Bagging) model).getNumExecutionSlots() == 1) {
      return Fields.copy(RandomForest.class, (RandomForest) model, new Forest());
    }
    if (type == Bagging.class && ((Bagging) model).getNumExecutionSlots() == 1) {
      return Fields.copy(Bagging.class, (Bagging) model, new Bags());
    }
    return model;
  }

  /** Those that own their capabilities give Weka's class as the owner, since refusals name it. */
  private interface StandIn {
    Classifier stock();
  }

  private static final class Forest extends RandomForest implements StandIn {
    private static final long serialVersionUID = 1L;

    @Override
    public RandomForest stock() {
      return Fields.copy(RandomForest.class, this, new RandomForest());
    }

    @Override
    protected void buildClassifiers() throws Exception {
      SideBySide.train(
          m_Classifiers.length, m_data, at -> () -> m_Classifiers[at].buildClassifier(getTrainingSet(at)));
    }
  }

  private static final class Bags extends Bagging implements StandIn {
    private static final long serialVersionUID = 1L;

    @Override
    public Bagging stock() {
      return Fields.copy(Bagging.class, this, new Bagging());
    }

    @Override
    public Capabilities getCapabilities() {
      return stock().getCapabilities();
    }

    @Override
    protected void buildClassifiers() throws Exception {
      SideBySide.train(
          m_Classifiers.length, m_data, at -> () -> m_Classifiers[at].buildClassifier(getTrainingSet(at)));
    }
  }

  private static final class Voters extends Vote implements StandIn {
    private static final long serialVersionUID = 1L;

    @Override
    public Vote stock() {
      return Fields.copy(Vote.class, this, new Vote());
    }

    @Override
    public Capabilities getCapabilities() {
      return stock().getCapabilities();
    }

    @Override
    public void buildClassifier(Instances data) throws Exception {
      Instances rows = new Instances(data);
      rows.deleteWithMissingClass();
      boolean getSameRows =
          rows.allInstanceWeightsIdentical()
              || Arrays.stream(m_Classifiers).allMatch(WeightedInstancesHandler.class::isInstance);
      if (!getSameRows || !SideBySide.isThreadSafe(rows)) {
        super.buildClassifier(data);
        return;
      }
      m_structure = rows.stringFreeStructure();
      getCapabilities().testWithFail(rows);
      SideBySide.train(
          m_Classifiers.length, rows, at -> () -> m_Classifiers[at].buildClassifier(new Instances(rows)));
    }
  }
}
