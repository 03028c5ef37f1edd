package wekabridge.classifiers;

import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.core.Instance;
import wekabridge.fast.SideBySide;

/** Members that learn independently, and count alike. */
public abstract class Bagger extends Ensemble {
  private static final long serialVersionUID = 1L;

  @Override
  void train(Strata strata, Random random) throws Exception {
    Arrays.fill(says, 1);
    SideBySide.train(says.length, strata.rows, member -> prepareMember(member, strata, random));
  }

  /** A vote that is weighted by its confidence. */
  @Override
  double[] opinion(Classifier member, Instance row) throws Exception {
    return likeliest(member.distributionForInstance(row), true);
  }
}
