package wekabridge.filters;

import java.util.Random;
import java.util.function.IntPredicate;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/** Makes new rows of a class as SMOTE does. The neighbours are found once, for any number of rows. */
public final class Interpolator {
  private final Instances header;
  private final Survey survey;
  private final int[] members;
  private final Nearest[] neighbours;

  Interpolator(Instances header, Survey survey, int label, int k) throws InterruptedException {
    this.header = header;
    this.survey = survey;
    members = survey.membersOf(label);
    neighbours = survey.nearest(members, members, k);
  }

  /** One for each class that is wanted, and null for the others. */
  public static Interpolator[] ofClasses(Instances data, int k, IntPredicate isWanted)
      throws InterruptedException {
    Survey survey = new Survey(data);
    Interpolator[] each = new Interpolator[data.numClasses()];
    for (int label = 0; label < each.length; label++) {
      if (isWanted.test(label)) {
        each[label] = new Interpolator(data, survey, label, k);
      }
    }
    return each;
  }

  /** A row between a random member and one of its neighbours, with that member's weight. */
  public Instance draw(Random random) {
    return from(random.nextInt(members.length), random);
  }

  /** A lone member has no neighbour, and is copied. */
  Instance from(int member, Random random) {
    int row = members[member];
    int[] near = members.length > 1 ? neighbours[member].rows : members;
    double[] cells = FastSMOTE.synthesise(header, survey.space.rows, row, near, true, random);
    cells[header.classIndex()] = survey.classes[row];
    return new DenseInstance(survey.rows.get(row).weight(), cells);
  }
}
