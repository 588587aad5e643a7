public class Dates {
    public static void main(String[] args) throws Exception {
        java.time.LocalDate day = java.time.LocalDate.of(2024, 2, 28).plusDays(2);
        System.out.println(day + " " + day.getDayOfWeek() + java.time.Duration.ofMinutes(135)
            + (System.nanoTime() != 0) + (java.time.LocalDate.now().getYear() > 2000));
    }
}
