package java.lang;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Locale;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;

/**
 * The patches, as VmPatches describes them, that find classes, resources and services with no module
 * system. The library's are in its archive, and the program's class path is its folder.
 */
class VmResourcePatches extends VmFilePatches {
    /** Under a class's name with this ending, the archive says what was left out with it. */
    private static final String LEFT_OUT = ".left-out";

    static Class<?> Class_forName(Module module, String name) {
        String path = name.replace('.', '/');
        Class<?> type = Vm.findClass(path);
        byte[] feature = type == null ? Vm.resource(path + LEFT_OUT) : null;
        if (feature != null) Vm.unsupported(new String(feature));
        return type;
    }

    static ClassLoader Class_getClassLoader(Class<?> type) {
        return Vm.isFromProgram(type) ? ClassLoader_getSystemClassLoader() : null;
    }

    static ClassLoader Thread_getContextClassLoader(Thread thread) {
        return ClassLoader_getSystemClassLoader();
    }

    static ClassLoader ClassLoader_getSystemClassLoader() {
        if (Vm.loader == null) Vm.loader = (ClassLoader) Vm.allocate(VmLoader.class);
        return Vm.loader;
    }

    static ClassLoader ClassLoader_getPlatformClassLoader() {
        return null;
    }

    static Module ClassLoader_getUnnamedModule(ClassLoader loader) {
        return Object.class.getModule();
    }

    // Resources

    static InputStream Module_getResourceAsStream(Module module, String name) throws IOException {
        byte[] bytes = Vm.resource(name);
        if (bytes != null) return new ByteArrayInputStream(bytes);
        return VmFiles.size(VmFiles.resolve("./" + name)) < 0 ? null
                                                              : new FileInputStream("./" + name);
    }

    static InputStream Class_getResourceAsStream(Class<?> type, String name) throws IOException {
        String folder = type.getPackageName().replace('.', '/');
        return Module_getResourceAsStream(null,
            name.startsWith("/") ? name.substring(1)
                : folder.isEmpty() ? name
                                   : folder + "/" + name);
    }

    static InputStream ClassLoader_getSystemResourceAsStream(String name) throws IOException {
        return Module_getResourceAsStream(null, name);
    }

    static Object ClassLoader_getSystemResource(String name) {
        Vm.unsupported("the URLs of resources: use getResourceAsStream");
        return null;
    }

    static Object ResourceBundle$Control_newBundle(ResourceBundle.Control control, String baseName,
        Locale locale, String format, ClassLoader loader, boolean reload) throws Exception {
        String name = control.toBundleName(baseName, locale);
        if (format.equals("java.class")) {
            Class<?> type = Class_forName(null, name);
            return type == null ? null : (ResourceBundle) type.getConstructor().newInstance();
        }
        try (InputStream stream =
                 Module_getResourceAsStream(null, control.toResourceName(name, "properties"))) {
            return stream == null ? null : new PropertyResourceBundle(stream);
        }
    }

    // Services

    /** What the module-info of jdk.localedata and jdk.charsets provide. */
    private static String[] providersOf(String service) {
        return switch (service) {
            case "sun.util.locale.provider.LocaleDataMetaInfo" ->
                new String[] {"sun.util.resources.cldr.provider.CLDRLocaleDataMetaInfo",
                    "sun.util.resources.provider.NonBaseLocaleDataMetaInfo"};
            case "sun.util.resources.LocaleData$CommonResourceBundleProvider" ->
                new String[] {"sun.util.resources.provider.LocaleDataProvider"};
            case "sun.util.resources.LocaleData$SupplementaryResourceBundleProvider" ->
                new String[] {"sun.util.resources.provider.SupplementaryLocaleDataProvider"};
            case "java.nio.charset.spi.CharsetProvider" ->
                new String[] {"sun.nio.cs.ext.ExtendedCharsets"};
            default -> new String[0];
        };
    }

    private static long serviceOffset() {
        return Unsafe.getUnsafe().objectFieldOffset(ServiceLoader.class, "service");
    }

    static Object ServiceLoader_loadInstalled(Class<?> service) {
        Object loader = Vm.allocate(ServiceLoader.class);
        Unsafe.getUnsafe().putReference(loader, serviceOffset(), service);
        return loader;
    }

    static Object ServiceLoader_load(Class<?> service) {
        if (VmFiles.size(VmFiles.resolve("META-INF/services/" + service.getName())) >= 0)
            Vm.unsupported("a program's own services, in META-INF/services");
        return ServiceLoader_loadInstalled(service);
    }

    static Object ServiceLoader_load(Class<?> service, ClassLoader loader) {
        return ServiceLoader_load(service);
    }

    static Iterator<?> ServiceLoader_iterator(Object loader) throws ReflectiveOperationException {
        Class<?> service = (Class<?>) Unsafe.getUnsafe().getReference(loader, serviceOffset());
        ArrayList<Object> providers = new ArrayList<>();
        for (String name : providersOf(service.getName()))
            providers.add(Class_forName(null, name).getConstructor().newInstance());
        return providers.iterator();
    }

    /** The library asks for none of the services above in this way. */
    static Stream<?> ServiceLoader_stream(Object loader) {
        return Stream.empty();
    }
}
