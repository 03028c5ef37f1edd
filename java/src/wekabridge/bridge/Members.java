package wekabridge.bridge;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.MultipleClassifiersCombiner;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Vote;
import wekabridge.classifiers.Ensemble;
import wekabridge.classifiers.Stack;
import wekabridge.fast.Fields;

/** Looks inside fitted meta-classifiers. AdaBoostM1 has no getters for what it learned. */
public final class Members {
  private Members() {}

  /** The fitted members of a Vote or an ensemble, or the base of another wrapper. */
  public static Classifier[] of(Classifier model) throws ReflectiveOperationException {
    if (model instanceof Vote || model instanceof Stack) {
      return ((MultipleClassifiersCombiner) model).getClassifiers();
    }
    if (model instanceof Ensemble) {
      return ((Ensemble) model).members();
    }
    if (model instanceof IteratedSingleClassifierEnhancer) {
      Classifier[] all = (Classifier[]) Fields.get(model, "m_Classifiers");
      all = all == null ? new Classifier[0] : all;
      return model instanceof AdaBoostM1 ? Arrays.copyOf(all, boostingRounds(model)) : all;
    }
    return new Classifier[] {((SingleClassifierEnhancer) model).getClassifier()};
  }

  public static double[] boostingWeights(Classifier model) throws ReflectiveOperationException {
    if (model instanceof Ensemble) {
      return ((Ensemble) model).says();
    }
    double[] all = (double[]) Fields.get(model, "m_Betas");
    return Arrays.copyOf(all, boostingRounds(model));
  }

  /** The rounds kept by an AdaBoostM1, also inside wrappers; 0 if there is none. */
  static int boostingRounds(Classifier model) throws ReflectiveOperationException {
    if (model instanceof AdaBoostM1) {
      return (Integer) Fields.get(model, "m_NumIterationsPerformed");
    }
    if (model instanceof SingleClassifierEnhancer) {
      return boostingRounds(((SingleClassifierEnhancer) model).getClassifier());
    }
    return 0;
  }
}
