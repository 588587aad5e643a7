public class Mathematics {
    public static void main(String[] args) throws Exception {
        System.out.println(Math.sqrt(2) + " " + Math.pow(2, 10) + " " + Math.pow(1.05, 30) + " "
            + Math.abs(-3) + " " + Math.round(2.5) + " " + Math.floor(-1.5) + " " + Math.ceil(1.2)
            + " " + Math.hypot(3, 4));
        System.out.println(Math.sin(Math.PI / 6) + " " + Math.cos(1) + " " + Math.log(10) + " "
            + Math.exp(1) + " " + Math.atan2(1, 2) + " " + Math.cbrt(27) + " " + Math.log10(1000)
            + " " + Math.floorMod(-7, 3) + " " + (Math.random() < 1));
    }
}
