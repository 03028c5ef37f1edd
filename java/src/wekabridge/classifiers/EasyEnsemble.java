package wekabridge.classifiers;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import wekabridge.filters.Citation;
import wekabridge.filters.Setting;

/** Under-sampled bags, each of which is boosted. */
public class EasyEnsemble extends Bagger {
  private static final long serialVersionUID = 1L;

  private int rounds = 10;

  @Override
  String purpose() {
    return "Draws balanced samples as UnderBagging does, and boosts the base on each of them."
        + " The weighted votes of all the rounds of all the samples decide.";
  }

  @Override
  void train(Strata strata, Random random) throws Exception {
    for (int member = 0; member < m_Classifiers.length; member++) {
      AdaC2 boosted = new AdaC2(); // on a sample that has the ratio, it is plain AdaBoost
      boosted.setClassifier(m_Classifiers[member]);
      boosted.setNumIterations(rounds);
      boosted.setRatio(getRatio());
      boosted.setPositive(getPositive());
      m_Classifiers[member] = boosted;
    }
    super.train(strata, random);
  }

  @Override
  Instances sample(Strata strata, int member, Random random) {
    return strata.underSample(getRatio(), random);
  }

  @Override
  double[] opinion(Classifier member, Instance row) throws Exception {
    return ((Ensemble) member).votes(row);
  }

  @Override
  protected int defaultNumberOfIterations() {
    return 4;
  }

  @Override
  List<Setting> settings() {
    List<Setting> settings = new ArrayList<>(super.settings());
    Consumer<String> setter = text -> setRounds(Integer.parseInt(text));
    settings.add(new Setting("B", roundsTipText(), rounds, setter));
    return settings;
  }

  public String roundsTipText() {
    return "The most rounds of boosting on each sample (default 10).";
  }

  public int getRounds() {
    return rounds;
  }

  public void setRounds(int value) {
    rounds = Setting.atLeastOne("-B", value);
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Xu-Ying Liu and Jianxin Wu and Zhi-Hua Zhou",
        2009,
        "Exploratory Undersampling for Class-Imbalance Learning",
        "IEEE Transactions on Systems, Man, and Cybernetics, Part B, 39(2)");
  }

  public static void main(String[] arguments) {
    runClassifier(new EasyEnsemble(), arguments);
  }
}
