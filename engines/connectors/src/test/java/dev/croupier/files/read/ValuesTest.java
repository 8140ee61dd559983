package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, a bar parts the values of one column. */
class ValuesTest extends Inputs {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            1|-20||0 => BIGINT => 1|-20|NULL|0
            1|007 => VARCHAR => 1|007
            +4930123|+4940123 => VARCHAR => +4930123|+4940123
            12E3|45E1 => VARCHAR => 12E3|45E1
            030 123|171 555 => VARCHAR => 030 123|171 555
            9223372036854775807|-9223372036854775808 => BIGINT => 9223372036854775807|-9223372036854775808
            9223372036854775808|1 => DECIMAL(38,0) => 9223372036854775808|1
            9007199254740993|0.5 => DECIMAL(38,1) => 9007199254740993.0|0.5
            0.12345678901234567891 => DECIMAL(38,20) => 0.12345678901234567891
            1234567890123456789012345678901234567890 => VARCHAR => 1234567890123456789012345678901234567890
            0.30000000000000004|0.10000000000000001|1.5e-300|1e+21 => DOUBLE => 0.30000000000000004|0.1|1.5e-300|1e+21
            1.234|NaN|-inf|.5|−2.5 => DOUBLE => 1.234|nan|-inf|0.5|-2.5
            1e999|1 => VARCHAR => 1e999|1
            1,234.5|12 => DOUBLE => 1234.5|12.0
            1.234,5|12 => DOUBLE => 1234.5|12.0
            1\u00a0234,5|2,25 => DOUBLE => 1234.5|2.25
            1,234,567|1,000 => BIGINT => 1234567|1000
            true|FALSE => BOOLEAN => true|false
            yes|no => VARCHAR => yes|no
            2024-01-05|2024-2-3 => DATE => 2024-01-05|2024-02-03
            2024-01-05|2024-01-05T10:30 => TIMESTAMP => 2024-01-05 00:00:00|2024-01-05 10:30:00
            2024-01-05T10:30+02:00|2024-01-05T10:30:00Z => TIMESTAMP WITH TIME ZONE => 2024-01-05 08:30:00+00|2024-01-05 10:30:00+00
            2024-01-05 10:30:00.123456789 => TIMESTAMP_NS => 2024-01-05 10:30:00.123456789
            10:30:00 => TIME => 10:30:00
            01/02/2024|31/01/2024 => DATE => 2024-02-01|2024-01-31
            1/2/2024|1/31/2024 => DATE => 2024-01-02|2024-01-31
            01.02.2024 => DATE => 2024-02-01
            2024/02/01 => DATE => 2024-02-01
            1 Feb 2024|March 3, 2024 => DATE => 2024-02-01|2024-03-03
            1/31/2024 1:05 PM => TIMESTAMP => 2024-01-31 13:05:00
            1.2.10|1.3.11 => VARCHAR => 1.2.10|1.3.11
            192.168.100.200|10.100.200.101 => VARCHAR => 192.168.100.200|10.100.200.101
            192.168.100.200|192.168.100.201|10.0.0.1 => VARCHAR => 192.168.100.200|192.168.100.201|10.0.0.1
            80,25|3400,75 => DOUBLE => 80.25|3400.75
            1,5|2,05 => DOUBLE => 1.5|2.05
            9:30:00|10:15:00.5 => TIME => 09:30:00|10:15:00.5
            09:30|23:15 => TIME => 09:30:00|23:15:00
            9:30 AM|12:05 am|1:05:09PM => TIME => 09:30:00|00:05:00|13:05:09
            2024-01-31 1:05 PM|2024-01-31 11:05 AM => TIMESTAMP => 2024-01-31 13:05:00|2024-01-31 11:05:00
            2024-01-31 10:00:00,123 => TIMESTAMP => 2024-01-31 10:00:00.123
            2024-01-31 10:00:00 +0200|2024-01-31T09:00:00Z => TIMESTAMP WITH TIME ZONE => 2024-01-31 08:00:00+00|2024-01-31 09:00:00+00
            2024-01-31t10:00:00z => TIMESTAMP WITH TIME ZONE => 2024-01-31 10:00:00+00
            Wed, 31 Jan 2024 10:00:00 GMT|Thu, 1 Feb 2024 10:00:00 -0500 => TIMESTAMP WITH TIME ZONE => 2024-01-31 10:00:00+00|2024-02-01 15:00:00+00
            31/Jan/2024:10:00:00 +0100 => TIMESTAMP WITH TIME ZONE => 2024-01-31 09:00:00+00
            31/01/2024, 10:00:00.5 => TIMESTAMP => 2024-01-31 10:00:00.5
            Wednesday, January 31, 2024 => DATE => 2024-01-31
            Jan 31 2024|01FEB2024 => DATE => 2024-01-31|2024-02-01
            2024.01.31 => DATE => 2024-01-31
            2024-01-31 10:00:00 started|Marketing 2024 => VARCHAR => 2024-01-31 10:00:00 started|Marketing 2024
            """)
    void theInferredTypeKeepsEveryValue(String values, String type, String expected) {
        writeColumn(values);
        assertThat(columns("path: data")).isEqualTo("k VARCHAR, v " + type);
        assertThat(values("")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            1,234|5,678 => decimalSeparator => decimalSeparator: ',' => 1.234|5.678
            1,234|5,678 => thousandsSeparator => thousandsSeparator: ',' => 1234|5678
            01/02/2024|03/04/2024 => dateFormat => dateFormat: '%m/%d/%Y' => 2024-01-02|2024-03-04
            31/01/24 => dateFormat => dateFormat: '%d/%m/%y' => 2024-01-31
            01/02/2024 10:00 => timestampFormat => timestampFormat: '%d/%m/%Y %H:%M' => 2024-02-01 10:00:00
            1,2|3,10 => decimalSeparator => decimalSeparator: ',' => 1.2|3.1
            12.345.678 => thousandsSeparator => thousandsSeparator: . => 12345678
            100,200,300|101,102 => thousandsSeparator => thousandsSeparator: ',' => 100200300|101102
            1 234|12 => thousandsSeparator => thousandsSeparator: ' ' => 1234|12
            １|2 => select => nullValues: [１] => NULL|2
            31.01.24 => dateFormat => dateFormat: '%d.%m.%y' => 2024-01-31
            Jan 2024|Feb 2024 => dateFormat => dateFormat: '%b %Y' => 2024-01-01|2024-02-01
            Wed Jan 31 10:00:00 2024 => timestampFormat => timestampFormat: '%a %b %d %H:%M:%S %Y' => 2024-01-31 10:00:00
            n/a|1 => nullValues => nullValues: [n/a] => NULL|1
            about 3|1.5|2 => nullValues => nullValues: [about 3] => NULL|1.5|2.0
            """)
    void whatIsUnclearNamesTheOptionThatSettlesIt(String values, String named, String option, String expected) {
        writeColumn(values);
        assertThat(failure("path: data")).startsWith("BAD_DATA: column 'v'").contains("data/a.csv, line 2", named);
        assertThat(values(", options: {" + option + "}")).isEqualTo(expected);
        assertThat(values(", columns: [v VARCHAR, '*']")).isEqualTo(values);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9:30|10:15",
                "100:05:00|09:10:00",
                "January 31st, 2024",
                "31. M\u00e4rz 2024",
                "2024-01-31 10:00:00 CET",
                "2024-01-31T10:00:00.123456789+02:00",
                "2024-01-31|10:00:00",
                "45322|31/01/2024|01/02/2024"
            })
    void timesThatGetNoTypeAreNotLeftToSortAsText(String values) {
        writeColumn(values);
        assertThat(failure("path: data")).startsWith("BAD_DATA: column 'v'").contains("data/a.csv, line 2");
        assertThat(values(", columns: [v VARCHAR, '*']")).isEqualTo(values);
    }

    @Test
    void semicolonsVouchForDecimalCommasAndPointsBetweenThousands() {
        write(
                "a.csv",
                "a;b;c;ip\n1,2;12.345.678;1.234.567.890;10.100.200.101\n3,10;1.000;2.345.678.901;10.100.200.102\n");
        assertThat(read("path: data"))
                .containsExactly("1.2|12345678|1234567890|10.100.200.101", "3.1|1000|2345678901|10.100.200.102");
    }

    @Test
    void aFormatThatDoesNotMatchSaysSo() {
        String option = ", options: {timestampFormat: '%d/%m/%Y %H:%M'}";
        String named = "options.timestampFormat '%d/%m/%Y %H:%M'";
        writeColumn("01/02/2024 10:00:30");
        assertThat(failure("path: data" + option)).contains("'01/02/2024 10:00:30'", "line 2) does not match " + named);
        assertThat(failure("path: data, columns: [v TIMESTAMP]" + option))
                .contains("line 2", "does not match " + named);
        writeColumn("20240201 1000");
        assertThat(failure("path: data" + option)).contains(named + " does not match the values of any");
        writeColumn("01/02/2024|13/02/2024|14/02/2024");
        assertThat(failure("path: data, options: {dateFormat: '%m/%d/%Y'}"))
                .contains("'13/02/2024'", "does not match options.dateFormat '%m/%d/%Y'");
    }

    @Test
    void anUnclearColumnThatIsNotNeededDoesNoHarm() {
        writeColumn("$1.50|(2.00)");
        assertThat(failure("path: data")).contains("'$1.50'");
        Source source = open("path: data");
        assertThat(rows(source.scan(session, Set.of("k"), List.of()), source.schema()))
                .containsExactly("x|NULL", "x|NULL");
    }

    @Test
    void aPointIsUnclearAmongSemicolons() {
        write("a.csv", "k;v\nx;1.234\n");
        assertThat(failure("path: data")).contains("'1.234'", "thousandsSeparator");
        assertThat(failure("path: data, columns: [v DOUBLE]")).contains("'1.234'");
        assertThat(values(", options: {thousandsSeparator: .}")).isEqualTo("1234");
        assertThat(values(", options: {decimalSeparator: .}")).isEqualTo("1.234");
    }

    @Test
    void aDateFormatMayTakeDigitsAlone() {
        write("a.csv", "id,day\n17,20240131\n");
        assertThat(read("path: data, options: {dateFormat: '%Y%m%d'}")).containsExactly("17|2024-01-31");
    }

    @ParameterizedTest
    @CsvSource({
        "1, 007",
        "1, 0x10",
        "1, n/a",
        "2024-01-05, 2024-01-05 10:00:00",
        "2024-01-05 10:00:00, 2024-01-05 10:00:00+02",
        "31/01/2024, 01/31/2024"
    })
    void aValueBeyondTheSampleIsNeverChanged(String usual, String odd) {
        write("a.csv", "k,v\n" + ("x".repeat(10_000) + "," + usual + "\n").repeat(300) + "x," + odd + "\n");
        assertThat(failure("path: data, minPartitions: 3"))
                .startsWith("BAD_DATA: data/a.csv, line 302: the value '" + odd + "' in column 'v'")
                .contains("columns");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            INTEGER => 007|+5|12.0|1e3 => 7|5|12|1000 => 2.6|3000000000|1_000|1e-1
            DECIMAL(6,2) => 1.5|1.250|-.5 => 1.50|1.25|-0.50 => 1.255|12345.6|0.001|NaN
            DOUBLE => 0.12345678901234567891|007 => 0.12345678901234568|7.0 => 1e999|1,5
            DATE => 2024-01-05 00:00:00 => 2024-01-05 => 24-01-05|2024-02-30|2024-01-05 10:00
            TIMESTAMP => 2024-01-05T10:00:00Z => 2024-01-05 10:00:00 => 2024-01-05 10:00:00.1234567
            BOOLEAN => yes|0 => true|false => maybe
            INTERVAL => 3 days => 3 days => soon
            INTEGER[2] => [1, 2] => [1, 2] => [1, 2.6]|[1]
            MAP(INTEGER, INTEGER) => {1=2}|{} => {1=2}|{} => {1.5=2}|{1=2.6}|{1=2, 01=3}
            INTEGER[] => [1, NULL]|[] => [1, NULL]|[] => [2.6]|[1
            """)
    void aDeclaredTypeTakesOnlyWhatItHolds(String type, String good, String expected, String bad) {
        writeColumn(good + "|" + bad);
        String step = ", columns: [k TEXT, 'v " + type + "'], badRows: {path: data/bad}";
        assertThat(values(step)).isEqualTo(expected);
        assertThat(rejects("path: data" + step)).hasSameSizeAs(bad.split("\\|", -1));
    }

    private void writeColumn(String values) {
        write(
                "a.csv",
                Arrays.stream(values.split("\\|", -1)).collect(Collectors.joining("\"\nx,\"", "k,v\nx,\"", "\"\n")));
    }

    private String values(String moreFields) {
        return read("path: data" + moreFields).stream()
                .map(row -> row.substring("x|".length()))
                .collect(Collectors.joining("|"));
    }
}
