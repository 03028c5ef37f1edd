package wekabridge.classifiers;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import weka.core.Capabilities;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import wekabridge.filters.Citation;
import wekabridge.filters.Setting;

/** Boosting with fresh SMOTE rows in each round. */
public class SMOTEBoost extends Boosting {
  private static final long serialVersionUID = 1L;

  private int neighbours = 5;

  @Override
  String purpose() {
    return "AdaBoost.M2 in which each member learns from all rows with their current weights,"
        + " and from fresh SMOTE rows of average weight that make the classes equal.";
  }

  @Override
  Instances sample(Strata strata, int member, Random random) throws InterruptedException {
    Instances sample = new Instances(strata.rows);
    double weight = sample.sumOfWeights() / sample.size();
    for (int label = 0; label < sample.numClasses(); label++) {
      double gap = strata.shortfall(label, getRatio());
      int added = (int) Math.rint(gap);
      strata.addSynthetic(sample, label, added, weight * (gap / added), neighbours, random);
    }
    return sample;
  }

  @Override
  boolean makesUpWeight() {
    return true;
  }

  @Override
  public Capabilities getCapabilities() {
    return withoutText(super.getCapabilities());
  }

  @Override
  List<Setting> settings() {
    List<Setting> settings = new ArrayList<>(super.settings());
    Consumer<String> setter = text -> setNeighbours(Integer.parseInt(text));
    settings.add(new Setting("K", neighboursTipText(), neighbours, setter));
    return settings;
  }

  public String neighboursTipText() {
    return "The number of SMOTE's nearest neighbours (default 5).";
  }

  public int getNeighbours() {
    return neighbours;
  }

  public void setNeighbours(int value) {
    neighbours = Setting.atLeastOne("-K", value);
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Nitesh V. Chawla and Aleksandar Lazarevic and Lawrence O. Hall and Kevin W. Bowyer",
        2003,
        "SMOTEBoost: Improving Prediction of the Minority Class in Boosting",
        "Knowledge Discovery in Databases: PKDD");
  }

  public static void main(String[] arguments) {
    runClassifier(new SMOTEBoost(), arguments);
  }
}
