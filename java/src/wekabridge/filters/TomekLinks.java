package wekabridge.filters;

/** Removes rows that are in a Tomek link, except those of the smallest class. */
public class TomekLinks extends NeighbourCleaner {
  private static final long serialVersionUID = 1L;

  public String globalInfo() {
    return "Removes rows in Tomek links: pairs of different classes that are each other's nearest"
        + " neighbour. Rows of the smallest class stay.";
  }

  @Override
  int neighbourCount() {
    return 1;
  }

  @Override
  boolean shouldRemove(int row, int[] classes, int[][] neighbours) {
    int other = neighbours[row][0];
    return classes[other] != classes[row] && neighbours[other][0] == row;
  }

  public static void main(String[] arguments) {
    runFilter(new TomekLinks(), arguments);
  }
}
