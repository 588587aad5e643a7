// A hash map with separate chaining, which grows when its chains get long.
public class ChainedHashMap<K, V> {
    private static class Entry<K, V> {
        final K key;
        V value;
        Entry<K, V> next;

        Entry(K key, V value) {
            this.key = key;
            this.value = value;
        }
    }

    private Entry<K, V>[] buckets = newBuckets(3);
    private int size;

    @SuppressWarnings("unchecked")
    private Entry<K, V>[] newBuckets(int count) {
        return (Entry<K, V>[]) new Entry<?, ?>[ count ];
    }

    private void link(Entry<K, V> entry) {
        int index = Math.floorMod(entry.key.hashCode(), buckets.length);
        entry.next = buckets[index];
        buckets[index] = entry;
    }

    private void grow() {
        Entry<K, V>[] old = buckets;
        buckets = newBuckets(2 * old.length + 1);
        for (Entry<K, V> entry : old) {
            while (entry != null) {
                Entry<K, V> rest = entry.next;
                link(entry);
                entry = rest;
            }
        }
    }

    public void add(K key, V value) {
        if (++size > 2 * buckets.length)
            grow();
        link(new Entry<>(key, value));
    }

    public V get(K key) {
        Entry<K, V> e = buckets[Math.floorMod(key.hashCode(), buckets.length)];
        while (e != null && !e.key.equals(key))
            e = e.next;
        return e == null ? null : e.value;
    }

    public static void main(String[] args) {
        String[] symbols = {"H", "He", "Li", "Be", "B", "C", "N", "O"};
        ChainedHashMap<String, Integer> elements = new ChainedHashMap<>();
        for (int i = 0; i < symbols.length; i++)
            elements.add(symbols[i], i + 1);
        System.out.println("Li is number " + elements.get("Li"));
    }
}
