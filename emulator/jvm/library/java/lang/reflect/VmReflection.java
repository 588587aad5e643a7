package java.lang.reflect;

import java.util.ArrayList;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/**
 * Fields, methods and constructors, without annotations. An instance calls one.
 */
public final class VmReflection implements MethodAccessor, ConstructorAccessor {
    private final Executable target;
    private final int slot;

    public VmReflection(Executable target) {
        this.target = target;
        jdk.internal.misc.Unsafe unsafe = jdk.internal.misc.Unsafe.getUnsafe();
        slot = unsafe.getInt(target, unsafe.objectFieldOffset(target.getClass(), "slot"));
    }

    @Override
    public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
        if ((arguments == null ? 0 : arguments.length) != target.getParameterCount())
            throw new IllegalArgumentException("wrong number of arguments");
        try {
            return Vm.invoke(target.getDeclaringClass(), slot, receiver, arguments);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    @Override
    public Object newInstance(Object[] arguments)
        throws InstantiationException, InvocationTargetException {
        if (Modifier.isAbstract(target.getDeclaringClass().getModifiers()))
            throw new InstantiationException();
        return invoke(null, arguments);
    }

    public static ArrayList<Member> members(Class<?> owner, boolean onlyPublic, Class<?> kind) {
        ArrayList<Member> members = new ArrayList<>();
        String description;
        for (int slot = 0; (description = Vm.member(owner, slot)) != null; slot++) {
            String[] parts = description.split("\n", -1);
            int flags = Integer.parseInt(parts[0]);
            Class<?> actual = parts[2].charAt(0) != '(' ? Field.class
                : parts[1].equals("<init>")             ? Constructor.class
                                                        : Method.class;
            if (actual == kind && !parts[1].equals("<clinit>")
                && (!onlyPublic || Modifier.isPublic(flags)))
                members.add(make(owner, kind, slot, flags, parts));
        }
        return members;
    }

    private static Member make(Class<?> owner, Class<?> kind, int slot, int flags, String[] parts) {
        String name = parts[1], signature = parts[3].isEmpty() ? null : parts[3];
        ArrayList<Class<?>> types = types(parts[2]);
        // A field's type, or a method's result.
        Class<?> last = types.remove(types.size() - 1);
        Class<?>[] none = new Class<?>[ 0 ], thrown = types(parts[4]).toArray(none);
        if (kind == Field.class)
            return new Field(owner, name, last, flags, false, slot, signature, null);
        if (kind == Constructor.class)
            return new Constructor<>(
                owner, types.toArray(none), thrown, flags, slot, signature, null, null);
        return new Method(
            owner, name, types.toArray(none), last, thrown, flags, slot, signature, null, null, null);
    }

    private static ArrayList<Class<?>> types(String descriptor) {
        ArrayList<Class<?>> types = new ArrayList<>();
        for (int start = 0, end; start < descriptor.length(); start = end + 1) {
            end = start;
            char first = descriptor.charAt(start);
            if (first == '(' || first == ')') continue;
            while (descriptor.charAt(end) == '[') end++;
            if (descriptor.charAt(end) == 'L') end = descriptor.indexOf(';', end);
            String name = first == 'L' ? descriptor.substring(start + 1, end)
                                       : descriptor.substring(start, end + 1);
            Class<?> type =
                first == 'L' || first == '[' ? Vm.findClass(name) : Vm.primitiveClass(name);
            if (type == null) throw new NoClassDefFoundError(name);
            types.add(type);
        }
        return types;
    }

    public static long offset(Field field) {
        return jdk.internal.misc.Unsafe.getUnsafe().objectFieldOffset(
            field.getDeclaringClass(), field.getName());
    }

    public static Object element(Object array, int index) {
        if (array instanceof int[] values) return values[index];
        if (array instanceof long[] values) return values[index];
        if (array instanceof double[] values) return values[index];
        if (array instanceof float[] values) return values[index];
        if (array instanceof char[] values) return values[index];
        if (array instanceof short[] values) return values[index];
        if (array instanceof byte[] values) return values[index];
        if (array instanceof boolean[] values) return values[index];
        return ((Object[]) array)[index];
    }

    public static void setElement(Object array, int index, Object value) {
        if (array instanceof Object[] values)
            values[index] = value;
        else if (array instanceof boolean[] values)
            values[index] = (Boolean) value;
        else if (array instanceof char[] values)
            values[index] = (Character) value;
        else
            setNumber(array, index, value instanceof Character code ? (int) code : (Number) value);
    }

    private static void setNumber(Object array, int index, Number value) {
        if (array instanceof int[] values)
            values[index] = value.intValue();
        else if (array instanceof long[] values)
            values[index] = value.longValue();
        else if (array instanceof double[] values)
            values[index] = value.doubleValue();
        else if (array instanceof float[] values)
            values[index] = value.floatValue();
        else if (array instanceof short[] values)
            values[index] = value.shortValue();
        else
            ((byte[]) array)[index] = value.byteValue();
    }

    /** The part of a many-dimensional array from `depth` inwards. */
    public static Object newArray(Class<?> type, int[] lengths, int depth) {
        Class<?> component = type;
        for (int i = depth + 1; i < lengths.length; i++)
            component = component.arrayType();
        Object array = Array.newInstance(component, lengths[depth]);
        for (int i = 0; depth + 1 < lengths.length && i < lengths[depth]; i++)
            setElement(array, i, newArray(type, lengths, depth + 1));
        return array;
    }
}
