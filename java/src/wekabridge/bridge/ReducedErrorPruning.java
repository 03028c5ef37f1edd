package wekabridge.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import weka.classifiers.trees.j48.Stats;

/**
 * Makes the -R of J48 and PART work as it does in Weka 3.8.6.
 *
 * <p>Two of Weka's classes are edited as Java loads them. Subclasses would reach only the schemes
 * that we build, and not those that Weka builds inside others. The fields stay as they are, so a
 * stored model is Weka's own.
 */
public final class ReducedErrorPruning {
  private ReducedErrorPruning() {}

  /** Does nothing to another Weka than the one whose bytes are known, or if it comes too late. */
  public static void repair() throws IOException, IllegalAccessException {
    String tree = codeOf("PruneableClassifierTree", 1090378665L);
    String selection = codeOf("ModelSelection", 1853140977L);
    if (tree == null || selection == null) {
      return;
    }
    // Weka 3.9.7 shuffles the rows before it sets some aside for pruning, and 3.8.6 does not.
    tree = edited(tree, "2b 2c b6 0025", "00 00 00 00 00");

    // selectModel(train, test) throws, where it should answer with selectModel(train). The two
    // constants that named the exception's constructor now name that method, and the body calls it.
    selection = edited(selection, "0a 0007 000c 0c 0005 000d", "0a 000e 000c 0c 001e 001f");
    selection = edited(selection, "bb 0007 59 12 09 b7 000b bf", "00 00 00 00 2a 2b b6 000b b0");

    MethodHandles.Lookup wekas = MethodHandles.privateLookupIn(Stats.class, MethodHandles.lookup());
    try {
      // In this order, so that -R either gives the right tree or goes on failing.
      wekas.defineClass(tree.getBytes(StandardCharsets.ISO_8859_1));
      wekas.defineClass(selection.getBytes(StandardCharsets.ISO_8859_1));
    } catch (LinkageError alreadyLoaded) {
      // The user's own JVM has grown a tree. The error that -R then gives says what to do.
    }
  }

  /** A class file with one character for each byte, or null if it has another checksum. */
  private static String codeOf(String name, long expected) throws IOException {
    try (InputStream file = Stats.class.getResourceAsStream(name + ".class")) {
      byte[] code = file.readAllBytes();
      CRC32 checksum = new CRC32();
      checksum.update(code);
      return checksum.getValue() == expected ? new String(code, StandardCharsets.ISO_8859_1) : null;
    }
  }

  private static String edited(String code, String from, String to) {
    return code.replace(bytesOf(from), bytesOf(to));
  }

  private static String bytesOf(String hex) {
    String digits = hex.replace(" ", "");
    StringBuilder bytes = new StringBuilder();
    for (int at = 0; at < digits.length(); at += 2) {
      bytes.append((char) Integer.parseInt(digits, at, at + 2, 16));
    }
    return bytes.toString();
  }
}
