package wekabridge.filters;

import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.core.Option;
import weka.core.Utils;

/** Removes rows with a near neighbour of another class, except those of the smallest class. */
public class EditedNeighbours extends NeighbourCleaner {
  private static final long serialVersionUID = 1L;

  private int nearestNeighbors = 3;

  public String globalInfo() {
    return "Removes each row whose nearest neighbours are not all of its class."
        + " Rows of the smallest class stay.";
  }

  @Override
  int neighbourCount() {
    return nearestNeighbors;
  }

  @Override
  boolean shouldRemove(int row, int[] classes, int[][] neighbours) {
    return Arrays.stream(neighbours[row]).anyMatch(other -> classes[other] != classes[row]);
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Collections.enumeration(
        List.of(new Option("\tNumber of nearest neighbours (default 3)", "K", 1, "-K <number>")));
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    setNearestNeighbors(Integer.parseInt(option('K', options, "3")));
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    return new String[] {"-K", "" + nearestNeighbors};
  }

  public int getNearestNeighbors() {
    return nearestNeighbors;
  }

  public void setNearestNeighbors(int value) {
    if (value < 1) {
      throw new IllegalArgumentException("-K must be at least 1, not " + value);
    }
    nearestNeighbors = value;
  }

  public static void main(String[] arguments) {
    runFilter(new EditedNeighbours(), arguments);
  }
}
