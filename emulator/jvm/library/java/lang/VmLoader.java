package java.lang;

import java.io.InputStream;
import java.net.URL;

/** What the program is given as its class loader. No constructor runs, and the JVM does the loading. */
final class VmLoader extends ClassLoader {
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return Class.forName(name, false, this);
    }

    @Override
    public URL getResource(String name) {
        return getSystemResource(name);
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        return getSystemResourceAsStream(name);
    }
}
