// Treats patients by urgency, with a PriorityQueue of Comparable objects and an EnumMap.
import java.util.EnumMap;
import java.util.Map;
import java.util.PriorityQueue;

public class EmergencyRoom {
    enum Urgency { HIGH, MEDIUM, LOW }

    static class Patient implements Comparable<Patient> {
        private static int arrivals;
        final String name;
        final Urgency urgency;
        final int arrival = ++arrivals;

        Patient(String name, Urgency urgency) {
            this.name = name;
            this.urgency = urgency;
        }

        @Override
        public int compareTo(Patient other) {
            return urgency == other.urgency ? arrival - other.arrival
                                            : urgency.compareTo(other.urgency);
        }
    }

    public static void main(String[] args) {
        PriorityQueue<Patient> waiting = new PriorityQueue<>();
        waiting.add(new Patient("Kai", Urgency.LOW));
        waiting.add(new Patient("Lena", Urgency.MEDIUM));
        waiting.add(new Patient("Milo", Urgency.HIGH));
        waiting.add(new Patient("Nia", Urgency.LOW));
        waiting.add(new Patient("Otto", Urgency.HIGH));

        Map<Urgency, Integer> treated = new EnumMap<>(Urgency.class);
        while (!waiting.isEmpty()) {
            Patient next = waiting.poll();
            treated.merge(next.urgency, 1, Integer::sum);
            System.out.println(next.name);
        }
        System.out.println(treated);
    }
}
