package wekabridge.filters;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Randomizable;
import weka.core.TechnicalInformation;

/** One pass of condensing, and then the removal of Tomek links. */
public class OneSidedSelection extends DirectedSampler implements Randomizable {
  private static final long serialVersionUID = 1L;

  private int seed = 1;

  @Override
  String purpose() {
    return "Keeps the smallest class, one random row of each other class, and the rows that are"
        + " nearer to the smallest class than to that row. Of those, it then removes the ones in"
        + " Tomek links. Rows of the smallest class stay.";
  }

  @Override
  List<Instance> resample(Instances training, Survey survey) throws InterruptedException {
    int smallest = minority(training);
    Set<Integer> cleaned = classesToCut(training, survey.counts).keySet();
    int[] classes = survey.classes;
    BitSet kept = new BitSet();
    kept.set(0, classes.length);
    Random random = new Random(seed);
    for (int label : cleaned) {
      if (label != smallest) {
        int[] members = survey.membersOf(label);
        int start = members[random.nextInt(members.length)];
        int[] others = Arrays.stream(members).filter(row -> row != start).toArray();
        Nearest[] found =
            survey.nearest(others, survey.where(row -> row == start || classes[row] == smallest), 1);
        for (int at = 0; at < others.length; at++) {
          kept.set(others[at], found[at].rows[0] != start);
        }
      }
    }
    int[] condensed = kept.stream().toArray();
    Nearest[] found = survey.nearest(condensed, condensed, 1);
    for (int at = 0; at < condensed.length; at++) {
      int row = condensed[at];
      int other = found[at].rows[0];
      boolean isMutual = found[Arrays.binarySearch(condensed, other)].rows[0] == row;
      if (isMutual && classes[row] != classes[other] && cleaned.contains(classes[row])) {
        kept.clear(row);
      }
    }
    return keeping(training, kept);
  }

  @Override
  List<Setting> settings() {
    return List.of(new Setting("S", seedTipText(), seed, text -> setSeed(Integer.parseInt(text))));
  }

  public String seedTipText() {
    return "The random seed (default 1).";
  }

  @Override
  public int getSeed() {
    return seed;
  }

  @Override
  public void setSeed(int value) {
    seed = value;
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Miroslav Kubat and Stan Matwin",
        1997,
        "Addressing the Curse of Imbalanced Training Sets: One-Sided Selection",
        "International Conference on Machine Learning");
  }

  public static void main(String[] arguments) {
    runFilter(new OneSidedSelection(), arguments);
  }
}
