package wekabridge.bridge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.zip.GZIPInputStream;
import weka.core.SerializedObject;
import weka.core.WekaPackageClassLoaderManager;

/** Java serialisation in the layout of Weka's .model files, read through an allow-list. */
public final class Storage {
  private Storage() {}

  public static Callable<byte[]> write(Object[] objects) {
    return () -> {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      synchronized (objects[0]) {
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
          for (Object object : objects) {
            stream.writeObject(object);
          }
        }
      }
      return bytes.toByteArray();
    };
  }

  /** Reads every object. {@code allowed} is a pattern as for {@code jdk.serialFilter}. */
  public static Callable<Object[]> read(byte[] bytes, String allowed) {
    return () -> {
      InputStream source = new ByteArrayInputStream(bytes);
      List<Object> objects = new ArrayList<>();
      try (GuardedStream stream =
          new GuardedStream(source, ObjectInputFilter.Config.createFilter(allowed))) {
        while (source.available() > 0) {
          objects.add(stream.readGuarded());
        }
      }
      return objects.toArray();
    };
  }

  private static final class GuardedStream extends ObjectInputStream {
    private final ObjectInputFilter allowed;
    private Class<?> refused;

    GuardedStream(InputStream source, ObjectInputFilter allowed) throws IOException {
      super(source);
      this.allowed = allowed;
      enableResolveObject(true);
      setObjectInputFilter(
          info -> {
            ObjectInputFilter.Status status = allowed.checkInput(info);
            if (status == ObjectInputFilter.Status.REJECTED) {
              refused = info.serialClass();
            }
            return status;
          });
    }

    Object readGuarded() throws IOException, ClassNotFoundException {
      try {
        return readObject();
      } catch (InvalidClassException error) {
        if (refused != null) {
          throw new SecurityException("it holds " + refused.getTypeName());
        }
        throw error;
      }
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      String element = description.getName().replaceAll("^\\[+L|;$", "");
      ClassLoader loader =
          WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager()
              .getLoaderForClass(element);
      // Not initialised, so that none of its code runs before the filter has seen it.
      return Class.forName(description.getName(), false, loader);
    }

    /** A SerializedObject opens its own, unguarded stream later, so its content is checked now. */
    @Override
    protected Object resolveObject(Object object) throws IOException {
      if (object instanceof SerializedObject) {
        try {
          Class<?> owner = SerializedObject.class;
          if ((Boolean) Members.field(owner, "m_isJython", object)) {
            throw new SecurityException("it holds a Jython object");
          }
          byte[] content = (byte[]) Members.field(owner, "m_storedObjectArray", object);
          InputStream inner = new ByteArrayInputStream(content);
          boolean compressed = (Boolean) Members.field(owner, "m_isCompressed", object);
          new GuardedStream(compressed ? new GZIPInputStream(inner) : inner, allowed).readGuarded();
        } catch (ReflectiveOperationException error) {
          throw new IOException(error);
        }
      }
      return object;
    }
  }
}
