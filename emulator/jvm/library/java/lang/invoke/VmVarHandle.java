package java.lang.invoke;

import jdk.internal.misc.Unsafe;

/**
 * A handle on a field or on arrays' elements, which is all that java.util.concurrent
 * needs. The JVM boxes a call's arguments and sends it here: see linker/generate.c.
 */
public final class VmVarHandle extends VarHandle {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private long field;
    private Class<?> type;
    private Object statics;

    private VmVarHandle() {
        super(null);
    }

    private static Object blank(Class<?> type) {
        try {
            return UNSAFE.allocateInstance(type);
        } catch (InstantiationException impossible) {
            throw new InternalError(impossible);
        }
    }

    public static Object lookup() {
        return blank(MethodHandles.Lookup.class);
    }

    public static VarHandle of(Class<?> owner, String name, Class<?> type) {
        if (type.isPrimitive() && type != int.class&& type != long.class&& type != boolean.class)
            Vm.unsupported("a VarHandle of type " + type);
        VmVarHandle handle = (VmVarHandle) blank(VmVarHandle.class);
        handle.field = owner == null ? 0 : UNSAFE.objectFieldOffset(owner, name);
        handle.type = type;
        return handle;
    }

    public static VarHandle ofStatic(Class<?> owner, String name, Class<?> type) {
        VmVarHandle handle = (VmVarHandle) of(owner, name, type);
        handle.statics = Vm.statics(owner);
        return handle;
    }

    private long element(Object array, Object index) {
        int length = java.lang.reflect.Array.getLength(array);
        if ((Integer) index < 0 || (Integer) index >= length)
            throw new ArrayIndexOutOfBoundsException(
                "Index " + index + " out of bounds for length " + length);
        return UNSAFE.arrayBaseOffset(array.getClass())
            + (long) (Integer) index * UNSAFE.arrayIndexScale(array.getClass());
    }

    private Object load(Object holder, long offset) {
        java.util.Objects.requireNonNull(holder);
        if (type == int.class) return UNSAFE.getInt(holder, offset);
        if (type == long.class) return UNSAFE.getLong(holder, offset);
        if (type == boolean.class) return UNSAFE.getBoolean(holder, offset);
        return UNSAFE.getReference(holder, offset);
    }

    private boolean replaceAt(Object holder, long offset, Object expected, Object value) {
        if (type == int.class)
            return UNSAFE.compareAndSetInt(
                holder, offset, ((Number) expected).intValue(), ((Number) value).intValue());
        if (type == long.class)
            return UNSAFE.compareAndSetLong(
                holder, offset, ((Number) expected).longValue(), ((Number) value).longValue());
        if (type == boolean.class)
            return UNSAFE.compareAndSetBoolean(holder, offset, (Boolean) expected, (Boolean) value);
        return UNSAFE.compareAndSetReference(holder, offset, expected, value);
    }

    private Object exchangeAt(Object holder, long offset, Object expected, Object value) {
        while (!replaceAt(holder, offset, expected, value)) {
            Object found = load(holder, offset);
            if (type.isPrimitive() ? !found.equals(expected) : found != expected) return found;
        }
        return expected;
    }

    private static Object combine(char operator, Object old, Object operand) {
        if (operator == '=') return operand;
        long left = ((Number) old).longValue();
        long right = ((Number) operand).longValue();
        return operator == '+' ? left + right : operator == '|' ? left | right : left & right;
    }

    private Object update(Object holder, long offset, char operator, Object operand) {
        while (true) {
            Object old = load(holder, offset);
            if (replaceAt(holder, offset, old, combine(operator, old, operand))) return old;
        }
    }

    Object read() {
        return read(statics);
    }
    Object write(Object value) {
        return write(statics, value);
    }
    Object add(Object value) {
        return add(statics, value);
    }
    Object replace(Object expected, Object value) {
        return replace(statics, expected, value);
    }

    Object read(Object holder) {
        return load(holder, field);
    }
    Object write(Object holder, Object value) {
        return update(holder, field, '=', value);
    }
    Object swap(Object holder, Object value) {
        return update(holder, field, '=', value);
    }
    Object add(Object holder, Object value) {
        return update(holder, field, '+', value);
    }
    Object or(Object holder, Object value) {
        return update(holder, field, '|', value);
    }
    Object and(Object holder, Object value) {
        return update(holder, field, '&', value);
    }
    Object replace(Object holder, Object expected, Object value) {
        return replaceAt(holder, field, expected, value);
    }
    Object exchange(Object holder, Object expected, Object value) {
        return exchangeAt(holder, field, expected, value);
    }

    Object read(Object array, Object index) {
        return load(array, element(array, index));
    }
    Object write(Object array, Object index, Object value) {
        return swap(array, index, value);
    }
    Object swap(Object array, Object index, Object value) {
        return update(array, element(array, index), '=', value);
    }
    Object add(Object array, Object index, Object value) {
        return update(array, element(array, index), '+', value);
    }
    Object replace(Object array, Object index, Object expected, Object value) {
        return replaceAt(array, element(array, index), expected, value);
    }
    Object exchange(Object array, Object index, Object expected, Object value) {
        return exchangeAt(array, element(array, index), expected, value);
    }

    @Override
    public VarHandle withInvokeExactBehavior() {
        return this;
    }
    @Override
    public VarHandle withInvokeBehavior() {
        return this;
    }
    @Override
    MethodType accessModeTypeUncached(AccessType access) {
        throw new UnsupportedOperationException();
    }
}
