package wekabridge.bridge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import weka.core.Instances;
import weka.core.SerializedObject;
import weka.core.WekaPackageClassLoaderManager;
import wekabridge.fast.Accelerators;
import wekabridge.fast.Fields;

/** Java serialisation in the layout of Weka's .model files, read through an allow-list. */
public final class Storage {
  private Storage() {}

  public static Callable<byte[]> write(Object[] objects) {
    return () -> {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      synchronized (objects[0]) {
        try (ObjectOutputStream stream = new PortableStream(bytes)) {
          for (Object object : objects) {
            stream.writeObject(object);
          }
        }
      }
      return bytes.toByteArray();
    };
  }

  /**
   * Many of Weka's options that name a file, such as CostSensitiveClassifier's -N, default to the
   * working folder by its full path. That path is private, and means nothing on another machine.
   */
  private static final class PortableStream extends Accelerators.StockStream {
    private final File workingFolder = new File(System.getProperty("user.dir"));

    PortableStream(OutputStream sink) throws IOException {
      super(sink);
    }

    @Override
    protected Object replaceObject(Object object) {
      // Weka cannot write a cost that it has compiled, and compiles its text again when needed.
      if (object.getClass().getName().equals("weka.classifiers.CostMatrix$InstanceExpression")) {
        return object.toString();
      }
      return workingFolder.equals(object) ? new File(".") : super.replaceObject(object);
    }
  }

  /** What a stream held, or why it could not be read. */
  public static final class Contents {
    public final List<Object> objects = new ArrayList<>();

    /** The tables that the objects keep inside, which are mostly headers without rows. */
    public final List<Instances> tables = new ArrayList<>();

    /** A class that is not on the allow-list. */
    public String refused;

    /** A class that this Weka does not have. */
    public String absent;

    /** A class of Weka's that was saved with other fields, or another serialVersionUID. */
    public String changed;

    public Exception failure;
  }

  /** Reads every object. {@code allowed} is a pattern as for {@code jdk.serialFilter}. */
  public static Callable<Contents> read(byte[] bytes, String allowed) {
    return () -> {
      InputStream source = new ByteArrayInputStream(bytes);
      Contents contents = new Contents();
      ObjectInputFilter filter = ObjectInputFilter.Config.createFilter(allowed);
      try (GuardedStream stream = new GuardedStream(source, filter, contents)) {
        while (source.available() > 0) {
          contents.objects.add(stream.readObject());
        }
      } catch (IOException | ClassNotFoundException | RuntimeException error) {
        contents.failure = error;
      }
      return contents;
    };
  }

  private static final class GuardedStream extends ObjectInputStream {
    private final ObjectInputFilter allowed;
    private final Contents contents;

    /** The libraries in a package's lib folder are seen only by the loader of that package. */
    private final Set<ClassLoader> loaders = new LinkedHashSet<>();

    GuardedStream(InputStream source, ObjectInputFilter allowed, Contents contents)
        throws IOException {
      super(source);
      this.allowed = allowed;
      this.contents = contents;
      enableResolveObject(true);
      setObjectInputFilter(
          info -> {
            ObjectInputFilter.Status status = allowed.checkInput(info);
            if (status == ObjectInputFilter.Status.REJECTED) {
              contents.refused = info.serialClass().getTypeName();
            }
            return status;
          });
    }

    private static Set<String> fieldNames(ObjectStreamClass description) {
      return Stream.of(description.getFields())
          .map(ObjectStreamField::getName)
          .collect(Collectors.toSet());
    }

    /** Looking a class up initialises it, so only those that are allowed are compared. */
    private void compare(ObjectStreamClass saved, Class<?> local) {
      String name = local.getName();
      if (contents.changed == null && name.startsWith("weka.") && !name.startsWith("weka.gui.")) {
        ObjectStreamClass own = ObjectStreamClass.lookupAny(local);
        if (own.getSerialVersionUID() != saved.getSerialVersionUID()
            || !fieldNames(own).equals(fieldNames(saved))) {
          contents.changed = name;
        }
      }
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      String element = description.getName().replaceAll("^\\[+L|;$", "");
      loaders.add(
          WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager()
              .getLoaderForClass(element));
      for (ClassLoader loader : loaders) {
        try {
          // Not initialised, so that none of its code runs before the filter has seen it.
          Class<?> local = Class.forName(description.getName(), false, loader);
          compare(description, local);
          return local;
        } catch (ClassNotFoundException notHere) {
          continue;
        }
      }
      contents.absent = contents.absent == null ? element : contents.absent;
      throw new ClassNotFoundException(element);
    }

    /** A SerializedObject opens its own, unguarded stream later, so its content is checked now. */
    @Override
    protected Object resolveObject(Object object) throws IOException {
      if (object instanceof Instances) {
        contents.tables.add((Instances) object);
      } else if (object instanceof SerializedObject) {
        try {
          if ((Boolean) Fields.get(object, "m_isJython")) {
            contents.refused = "a Jython object";
            throw new InvalidClassException(contents.refused);
          }
          byte[] content = (byte[]) Fields.get(object, "m_storedObjectArray");
          InputStream inner = new ByteArrayInputStream(content);
          boolean compressed = (Boolean) Fields.get(object, "m_isCompressed");
          new GuardedStream(compressed ? new GZIPInputStream(inner) : inner, allowed, contents)
              .readObject();
        } catch (ReflectiveOperationException error) {
          throw new IOException(error);
        }
      }
      return object;
    }
  }
}
