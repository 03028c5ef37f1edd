package wekabridge.bridge;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import weka.core.Instances;
import weka.core.converters.C45Loader;
import weka.core.converters.LibSVMLoader;
import weka.core.json.JSONInstances;
import weka.core.json.JSONNode;
import weka.core.xml.XMLInstances;

/** Weka's readers of its other data formats. Text comes in decoded, where they allow it. */
public final class Loaders {
  private Loaders() {}

  /** {@code element} is the root element alone, so that the only DTD is Weka's own. */
  public static Callable<Instances> xrff(String element) {
    return () -> {
      XMLInstances document = new XMLInstances();
      document.setValidating(false);
      document.setXML(new StringReader(XMLInstances.DOCTYPE + element));
      return document.getInstances();
    };
  }

  /** Gives null for JSON of another shape, and prints why. */
  public static Callable<Instances> json(String text) {
    return () -> JSONInstances.toInstances(JSONNode.read(new StringReader(text)));
  }

  public static Callable<Instances> libsvm(String text) {
    return () -> {
      LibSVMLoader loader = new LibSVMLoader();
      loader.setSource(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
      return loader.getDataSet();
    };
  }

  public static Callable<Instances> c45(String names, String rows) {
    return () -> new C45Texts(names, rows).getDataSet();
  }

  /** C45Loader opens its two files itself, in the platform's encoding, and never closes one. */
  private static final class C45Texts extends C45Loader {
    private static final long serialVersionUID = 1;
    private final String names;
    private final String rows;

    C45Texts(String names, String rows) {
      this.names = names;
      this.rows = rows;
      m_sourceFile = new File("");
    }

    @Override
    public void setSource(File file) throws IOException {
      try {
        set("m_namesReader", new StringReader(names));
        set("m_dataReader", new StringReader(rows));
        set("m_fileStem", "");
      } catch (ReflectiveOperationException error) {
        throw new IOException(error);
      }
    }

    private void set(String name, Object value) throws ReflectiveOperationException {
      Field field = C45Loader.class.getDeclaredField(name);
      field.setAccessible(true);
      field.set(this, value);
    }
  }
}
