package wekabridge.bridge;

import java.lang.reflect.Field;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Vote;

/** Looks inside fitted meta-classifiers. AdaBoostM1 has no getters for what it learned. */
public final class Members {
  private Members() {}

  /** The fitted members of a Vote or an AdaBoostM1, or the base of another wrapper. */
  public static Classifier[] of(Classifier model) throws ReflectiveOperationException {
    if (model instanceof Vote) {
      return ((Vote) model).getClassifiers();
    }
    if (model instanceof AdaBoostM1) {
      Object all = field(IteratedSingleClassifierEnhancer.class, "m_Classifiers", model);
      return Arrays.copyOf((Classifier[]) all, boostingRounds(model));
    }
    return new Classifier[] {((SingleClassifierEnhancer) model).getClassifier()};
  }

  public static double[] boostingWeights(Classifier model) throws ReflectiveOperationException {
    double[] all = (double[]) field(AdaBoostM1.class, "m_Betas", model);
    return Arrays.copyOf(all, boostingRounds(model));
  }

  /** The rounds kept by an AdaBoostM1, also inside wrappers; 0 if there is none. */
  static int boostingRounds(Classifier model) throws ReflectiveOperationException {
    if (model instanceof AdaBoostM1) {
      return (Integer) field(AdaBoostM1.class, "m_NumIterationsPerformed", model);
    }
    if (model instanceof SingleClassifierEnhancer) {
      return boostingRounds(((SingleClassifierEnhancer) model).getClassifier());
    }
    return 0;
  }

  static Object field(Class<?> owner, String name, Object of) throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(of);
  }
}
