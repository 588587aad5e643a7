import java.nio.charset.Charset;
import java.text.*;
import java.time.*;
import java.time.chrono.*;
import java.time.format.*;
import java.time.temporal.WeekFields;
import java.util.*;
import java.util.concurrent.Callable;

public class Locales {
    static final ZonedDateTime MOMENT = ZonedDateTime.of(2024, 3, 31, 15, 4, 5, 0, ZoneOffset.UTC);
    static final Date DATE = Date.from(MOMENT.toInstant());

    static void show(Callable<Object> value) {
        try {
            System.out.println(value.call());
        } catch (Exception thrown) {
            System.out.println(thrown);
        }
    }

    static void formats(Locale locale) {
        show(() -> String.format(locale, "%,.2f %,d %e %tB %<tA %<tp", -1234.5, 12345678, .5, DATE));
        show(() -> NumberFormat.getCurrencyInstance(locale).format(-1234567.891));
        show(() -> NumberFormat.getPercentInstance(locale).format(0.256));
        show(() -> NumberFormat.getCompactNumberInstance(locale, NumberFormat.Style.LONG).format(2e6));
        show(() -> NumberFormat.getInstance(locale).parse("1.234,5"));
        show(() -> new DecimalFormat("#,##0.0 ¤", new DecimalFormatSymbols(locale)).format(9876.5));
        show(() -> Currency.getInstance("JPY").getDisplayName(locale));
        show(() -> new Scanner("3,5").useLocale(locale).hasNextDouble());
        show(() -> DateFormat.getDateTimeInstance(1, 2, locale).format(DATE));
        show(() -> DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).localizedBy(locale).format(MOMENT));
        show(() -> Month.MAY.getDisplayName(TextStyle.FULL_STANDALONE, locale));
        show(() -> WeekFields.of(locale) + " " + Calendar.getInstance(locale).getCalendarType());
        show(() -> new MessageFormat("{0,number} {1,date}", locale).format(new Object[] {1e4, DATE}));
        show(() -> "title İß".toUpperCase(locale) + " TITLE İ ΟΔΟΣ".toLowerCase(locale));
    }

    static void names(Locale locale) {
        show(() -> Locale.CANADA_FRENCH.getDisplayName(locale) + " " + locale.getDisplayName());
        show(() -> TimeZone.getTimeZone("Europe/Berlin").getDisplayName(true, 1, locale));
        show(() -> DateTimeFormatter.ofLocalizedTime(FormatStyle.FULL).withLocale(locale)
                       .format(MOMENT.withZoneSameInstant(ZoneId.of("America/New_York"))));
    }

    static void sorts(Locale locale) {
        List<String> words = Arrays.asList("zebra", "Äpfel", "apple", "ñu", "nz", "chata", "hora");
        words.sort(Collator.getInstance(locale));
        show(() -> words);
    }

    static void text() {
        show(() -> Normalizer.normalize("Crème ﬁne", Normalizer.Form.NFKD).replaceAll("\\p{M}", ""));
        show(() -> new Bidi("abc אבג", 0).getRunCount());
        for (Locale locale : List.of(Locale.US, new Locale("th"))) {
            BreakIterator words = BreakIterator.getWordInstance(locale);
            words.setText("การทดลอง, it's 3.5");
            show(() -> words.next() + " " + words.next() + " " + words.next());
        }
        for (String name : "windows-1252 Shift_JIS IBM037 ISO-2022-JP x-MacRoman none".split(" "))
            show(() -> Arrays.toString("aé日".getBytes(name)));
        show(() -> Charset.availableCharsets().size());
    }

    static void zones() {
        show(() -> ZoneId.systemDefault() + " " + TimeZone.getDefault().getDisplayName() + DATE);
        show(() -> JapaneseDate.from(MOMENT) + " " + HijrahDate.from(MOMENT));
        TimeZone.setDefault(TimeZone.getTimeZone("Australia/Sydney"));
        show(() -> DATE + " " + MOMENT.withZoneSameInstant(ZoneId.systemDefault()).plusDays(9));
        show(() -> new SimpleDateFormat("HH:mm z").parse("10:00 PST").getTime());
        show(() -> ZoneId.of("Mars/Olympus"));
    }

    static void bundles() {
        for (Locale locale : List.of(Locale.GERMANY, Locale.ITALY)) {
            ResourceBundle words = ResourceBundle.getBundle("Words", locale);
            show(() -> words.getString("hello") + " " + words.getString("bye"));
        }
        show(() -> ResourceBundle.getBundle("Missing"));
        show(() -> Locales.class.getResourceAsStream("Words.properties").readAllBytes().length);
        show(() -> Locales.class.getResourceAsStream("/missing.txt"));
    }

    public static void main(String[] args) {
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234.5));
        for (String tag : "en-US de-DE de-CH fr-FR en-GB en-IN es-MX sv-SE tr-TR ar-EG zh-TW ja-JP"
                              .split(" ")) {
            formats(Locale.forLanguageTag(tag));
            names(Locale.forLanguageTag(tag));
        }
        for (String tag : "cs-CZ lt he-IL no-NO th-TH-u-nu-thai cy xx-YY".split(" "))
            formats(Locale.forLanguageTag(tag));
        for (String tag : "de sv es cs".split(" ")) sorts(Locale.forLanguageTag(tag));
        show(() -> Locale.getAvailableLocales().length);
        text();
        zones();
        bundles();
        Locale.setDefault(Locale.FRANCE);
        System.out.printf("%,.2f %s%n", 1234.5, new Scanner("2,5").nextDouble());
        show(() -> new DecimalFormat("0.00").format(2.5) + new SimpleDateFormat().format(DATE));
    }
}
