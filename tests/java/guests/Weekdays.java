import java.util.*;

public class Weekdays {
    enum Day {
        MON,
        SAT {
            boolean free() {
                return true;
            }
        },
        SUN;
        boolean free() {
            return false;
        }
    }

    public static void main(String[] args) throws Exception {
        for (Day day : Day.values()) System.out.println(day + " " + day.ordinal() + day.free() + switch (day) { case MON -> "work"; default -> "rest"; });
EnumMap<Day, Integer> hours = new EnumMap<>(Day.class); hours.put(Day.valueOf("SUN"), 0); System.out.println(hours + " " + EnumSet.range(Day.MON, Day.SAT));
Day.valueOf("Funday");
}
}
