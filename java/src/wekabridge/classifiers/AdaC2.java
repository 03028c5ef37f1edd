package wekabridge.classifiers;

import java.util.Random;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import wekabridge.filters.Citation;

/** Boosting with a cost for each class in its update of the weights. */
public class AdaC2 extends Boosting {
  private static final long serialVersionUID = 1L;

  @Override
  String purpose() {
    return "AdaBoost in which each round also multiplies a row's weight by the cost of its"
        + " class: the size of the smallest class over that of its own.";
  }

  @Override
  Instances sample(Strata strata, int member, Random random) {
    return new Instances(strata.rows);
  }

  @Override
  double costOf(int label, Strata strata) {
    return Math.min(1, strata.minority / getRatio() / strata.members[label].length);
  }

  @Override
  double[] opinion(Classifier member, Instance row) throws Exception {
    return likeliest(member.distributionForInstance(row), false);
  }

  @Override
  double sayOf(double beta) {
    return super.sayOf(beta) / 2;
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Yanmin Sun and Mohamed S. Kamel and Andrew K. C. Wong and Yang Wang",
        2007,
        "Cost-sensitive boosting for classification of imbalanced data",
        "Pattern Recognition, 40(12)");
  }

  public static void main(String[] arguments) {
    runClassifier(new AdaC2(), arguments);
  }
}
