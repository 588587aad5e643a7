package java.lang;

import java.lang.invoke.VarHandle;
import java.lang.invoke.VmVarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.VmReflection;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import jdk.internal.misc.Unsafe;
import sun.util.locale.provider.TimeZoneNameUtility;

/**
 * Each method Class_method runs in place of the library's method of that name, with the receiver as
 * its first argument. Most stand for native methods. The rest keep out the module system, signals,
 * the reference-handling threads and method handles, none of which this JVM starts.
 */
final class VmPatches extends VmResourcePatches {
    private VmPatches() {}

    // Start-up

    static Map<String, String> SystemProps_initProperties() {
        String[] pairs = {
            "java.home",
            "/jdk",
            "java.vm.name",
            "memwalk",
            "java.class.path",
            ".",
            "java.io.tmpdir",
            "/tmp",
            "os.name",
            "Linux",
            "os.arch",
            "amd64",
            "os.version",
            "6",
            "user.name",
            "student",
            "user.home",
            Vm.directory(),
            "user.dir",
            Vm.directory(),
            "user.language",
            "en",
            "user.country",
            "US",
            "user.timezone",
            "UTC",
            "file.encoding",
            "UTF-8",
            "native.encoding",
            "UTF-8",
            "sun.jnu.encoding",
            "UTF-8",
            "file.separator",
            "/",
            "path.separator",
            ":",
            "line.separator",
            "\n",
        };
        Map<String, String> properties = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) properties.put(pairs[i], pairs[i + 1]);
        return properties;
    }

    static Object System_console() {
        return null;
    }
    static void Terminator_setup() {}
    static void Reference_clinit() {}
    static void StackTraceElement_computeFormat(Object element) {}
    static String System_getenv(String name) {
        return null;
    }
    static Map<String, String> System_getenv() {
        return Collections.emptyMap();
    }

    static Object CharacterName_getInstance() {
        Vm.unsupported("the names of characters");
        return null;
    }

    static void ObjectStreamClass_clinit() {
        Vm.unsupported("serialization");
    }

    // Time. The first three spare a program that stays in UTC the download of every zone.

    static TimeZone TimeZone_setDefaultZone() {
        return new sun.util.calendar.ZoneInfo("UTC", 0);
    }

    static ZoneId ZoneId_systemDefault() {
        TimeZone zone = TimeZone.getDefault();
        return zone.getID().equals("UTC") ? ZoneId.of("UTC") : zone.toZoneId();
    }

    static String TimeZoneNameUtility_retrieveDisplayName(
        String id, boolean daylight, int style, Locale locale) {
        if (id.equals("UTC") && style == TimeZone.SHORT && locale.equals(Locale.US)) return id;
        String[] names = TimeZoneNameUtility.retrieveDisplayNames(id, locale);
        return names == null ? null : names[(daylight ? 4 : 2) - style];
    }

    /** It would read the JDK's security settings. Some calendars ask for a file permission. */
    static void FilePermCompat_clinit() {}

    // The zones' rules have a checksum, which HotSpot leaves to zlib.

    static void ZipUtils_loadLibrary() {}

    static int CRC32_update(int crc, int value) {
        crc = ~crc ^ (value & 0xff);
        for (int bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
        return ~crc;
    }

    static int CRC32_updateBytes0(int crc, byte[] bytes, int start, int count) {
        for (int i = 0; i < count; i++) crc = CRC32_update(crc, bytes[start + i]);
        return crc;
    }

    // A run repeats exactly, so SecureRandom is no more secure than Random.

    static void SecureRandom_getDefaultPRNG(Object random, boolean isSeeded, byte[] seed) {}

    static boolean SecureRandom_getThreadSafe(Object random) {
        return true;
    }

    static void SecureRandom_setSeed(Object random, long seed) {}

    static void SecureRandom_nextBytes(Object random, byte[] bytes) {
        for (int i = 0; i < bytes.length; i++)
            bytes[i] = (byte) (int) (256 * Math.random());
    }

    // Threads

    private static void checkWait(long milliseconds, String interruption)
        throws InterruptedException {
        if (milliseconds < 0) throw new IllegalArgumentException("timeout value is negative");
        if (Thread.interrupted()) throw new InterruptedException(interruption);
    }

    static void Thread_sleep(long milliseconds) throws InterruptedException {
        checkWait(milliseconds, "sleep interrupted");
        Vm.sleep(milliseconds);
        checkWait(0, "sleep interrupted");
    }

    static void Object_wait(Object lock, long milliseconds) throws InterruptedException {
        checkWait(milliseconds, null);
        Vm.reacquire(lock, Vm.releaseAndWait(lock, milliseconds));
        checkWait(0, null);
    }

    static void Runtime_runFinalization(Runtime runtime) {
        while (Vm.isAnotherFinalizing()) Vm.sleep(1);
    }

    static void Unsafe_park(Object unsafe, boolean absolute, long time) {
        long nanoseconds = absolute ? (time - System.currentTimeMillis()) * 1_000_000 : time;
        if (nanoseconds > 0 || (nanoseconds == 0 && !absolute)) Vm.park(nanoseconds);
    }

    // Classes and reflection

    static Module Class_getModule(Class<?> type) {
        if (Vm.module == null) Vm.module = (Module) Vm.allocate(Module.class);
        return Vm.module;
    }

    static Class<?> Class_forName0(String name, boolean initialize, ClassLoader loader,
        Class<?> caller) throws ClassNotFoundException {
        Class<?> type = name.indexOf('/') < 0 ? Class_forName(null, name) : null;
        if (type == null) throw new ClassNotFoundException(name);
        if (initialize) Vm.statics(type);
        return type;
    }

    static Class<?>[] Class_getInterfaces0(Class<?> type) {
        int count = 0;
        while (Vm.interfaceAt(type, count) != null) count++;
        Class<?>[] interfaces = new Class<?>[ count ];
        for (int i = 0; i < count; i++) interfaces[i] = Vm.interfaceAt(type, i);
        return interfaces;
    }

    static Object[] Class_getEnclosingMethod0(Class<?> type) {
        Class<?> enclosing = Vm.enclosingClass(type);
        return enclosing == null ? null : new Object[] {enclosing, Vm.enclosingMethod(type), Vm.enclosingDescriptor(type)};
    }

    static Field[] Class_getDeclaredFields0(Class<?> type, boolean onlyPublic) {
        return VmReflection.members(type, onlyPublic, Field.class).toArray(new Field[0]);
    }

    static Method[] Class_getDeclaredMethods0(Class<?> type, boolean onlyPublic) {
        return VmReflection.members(type, onlyPublic, Method.class).toArray(new Method[0]);
    }

    static Constructor<?>[] Class_getDeclaredConstructors0(Class<?> type, boolean onlyPublic) {
        return VmReflection.members(type, onlyPublic, Constructor.class).toArray(new Constructor<?>[
            0
        ]);
    }

    static Object ReflectionFactory_newMethodAccessor(Object factory, Method method) {
        return new VmReflection(method);
    }
    static Object ReflectionFactory_newConstructorAccessor(
        Object factory, Constructor<?> constructor) {
        return new VmReflection(constructor);
    }
    static Object Array_get(Object array, int index) {
        return VmReflection.element(array, index);
    }
    static void Array_set(Object array, int index, Object value) {
        VmReflection.setElement(array, index, value);
    }

    static Object Array_multiNewArray(Class<?> type, int[] lengths) {
        return VmReflection.newArray(type, lengths, 0);
    }

    static long Unsafe_objectFieldOffset0(Object unsafe, Field field) {
        return VmReflection.offset(field);
    }
    static long Unsafe_staticFieldOffset0(Object unsafe, Field field) {
        return VmReflection.offset(field);
    }
    static Object Unsafe_staticFieldBase0(Object unsafe, Field field) {
        return Vm.statics(field.getDeclaringClass());
    }
    static void Unsafe_ensureClassInitialized0(Object unsafe, Class<?> type) {
        Vm.statics(type);
    }
    static boolean Unsafe_shouldBeInitialized0(Object unsafe, Class<?> type) {
        return !Vm.isInitialized(type);
    }
    static Object Unsafe_allocateInstance(Object unsafe, Class<?> type) {
        return Vm.allocate(type);
    }

    /** Reverses the bytes of each element. */
    static void Unsafe_copySwapMemory0(Unsafe unsafe, Object from, long fromOffset, Object to,
        long toOffset, long size, long elementSize) {
        byte[] bytes = new byte[(int) size];
        for (int i = 0; i < size; i++) bytes[i] = unsafe.getByte(from, fromOffset + i);
        for (int i = 0; i < size; i++)
            unsafe.putByte(to, toOffset + i, bytes[i ^ (int) (elementSize - 1)]);
    }
    static void Unsafe_copyMemory0(
        Unsafe unsafe, Object from, long fromOffset, Object to, long toOffset, long size) {
        Unsafe_copySwapMemory0(unsafe, from, fromOffset, to, toOffset, size, 1);
    }

    static void VarHandle_clinit() {}
    static void MethodHandleStatics_clinit() {
        Vm.unsupported("method handles");
    }
    static void VarHandle_fullFence() {}
    static void VarHandle_acquireFence() {}
    static void VarHandle_releaseFence() {}
    static void VarHandle_loadLoadFence() {}
    static void VarHandle_storeStoreFence() {}
    static Object MethodHandles_lookup() {
        return VmVarHandle.lookup();
    }
    static void MethodHandles_clinit() {}
    static Object MethodHandles_privateLookupIn(Class<?> type, Object lookup) {
        return lookup;
    }
    static VarHandle MethodHandles_arrayElementVarHandle(Class<?> array) {
        return VmVarHandle.of(null, null, array.getComponentType());
    }
    static void MethodHandles$Lookup_clinit() {}
    static Class<?> MethodHandles$Lookup_ensureInitialized(Object lookup, Class<?> type) {
        Vm.statics(type);
        return type;
    }
    static VarHandle MethodHandles$Lookup_findVarHandle(
        Object lookup, Class<?> owner, String name, Class<?> type) {
        return VmVarHandle.of(owner, name, type);
    }

    static VarHandle MethodHandles$Lookup_findStaticVarHandle(
        Object lookup, Class<?> owner, String name, Class<?> type) {
        return VmVarHandle.ofStatic(owner, name, type);
    }
}
