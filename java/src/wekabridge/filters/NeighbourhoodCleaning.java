package wekabridge.filters;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import weka.core.Utils;

/** The neighbourhood cleaning rule, with the votes counted as imbalanced-learn counts them. */
public class NeighbourhoodCleaning extends DirectedSampler {
  private static final long serialVersionUID = 1L;

  private int neighbours = 3;

  @Override
  String purpose() {
    return "Removes each row that its nearest neighbours outvote, and the neighbours that outvote"
        + " a row of the smallest class. Rows of the smallest class stay.";
  }

  @Override
  List<Instance> resample(Instances training, Survey survey) throws InterruptedException {
    int smallest = minority(training);
    Set<Integer> cleaned = classesToCut(training, survey.counts).keySet();
    int[] classes = survey.classes;
    int[][] near = Neighbours.nearest(survey.space, Math.min(neighbours, classes.length - 1));
    BitSet kept = new BitSet();
    kept.set(0, classes.length);
    for (int row = 0; row < classes.length; row++) {
      int[] votes = new int[survey.counts.length];
      Arrays.stream(near[row]).forEach(other -> votes[classes[other]]++);
      if (cleaned.contains(classes[row]) && Utils.maxIndex(votes) != classes[row]) {
        kept.clear(row);
      }
      if (classes[row] == smallest) {
        // A minority row votes for itself, in place of its last neighbour.
        votes[classes[near[row][near[row].length - 1]]]--;
        votes[smallest]++;
        if (Utils.maxIndex(votes) != smallest) {
          Arrays.stream(near[row])
              .filter(other -> classes[other] != smallest && cleaned.contains(classes[other]))
              .forEach(kept::clear);
        }
      }
    }
    return keeping(training, kept);
  }

  @Override
  List<Setting> settings() {
    return List.of(
        new Setting(
            "K", neighboursTipText(), neighbours, text -> setNeighbours(Integer.parseInt(text))));
  }

  public String neighboursTipText() {
    return "The number of nearest neighbours (default 3).";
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
        "Jorma Laurikkala",
        2001,
        "Improving Identification of Difficult Small Classes by Balancing Class Distribution",
        "Artificial Intelligence in Medicine in Europe");
  }

  public static void main(String[] arguments) {
    runFilter(new NeighbourhoodCleaning(), arguments);
  }
}
