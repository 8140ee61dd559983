package dev.croupier.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    /** Each row is three runs in a row. 2026-01-01 is a Thursday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */20 * * * *      | UTC           | 2026-01-01T23:20Z      | 2026-01-01T23:40Z      | 2026-01-02T00:00Z
            5/25 9-17/8 * * ? | UTC           | 2026-01-01T09:55Z      | 2026-01-01T17:05Z      | 2026-01-01T17:30Z
            ' 0  6 * * Mon-FRI' | UTC         | 2026-01-01T06:00Z      | 2026-01-02T06:00Z      | 2026-01-05T06:00Z
            0 0 * * sat-sun   | UTC           | 2026-01-03T00:00Z      | 2026-01-04T00:00Z      | 2026-01-10T00:00Z
            0 0 * * 7         | UTC           | 2026-01-04T00:00Z      | 2026-01-11T00:00Z      | 2026-01-18T00:00Z
            0 0 * * 1/2       | UTC           | 2026-01-02T00:00Z      | 2026-01-05T00:00Z      | 2026-01-07T00:00Z
            0 0 13 * fri      | UTC           | 2026-01-09T00:00Z      | 2026-01-13T00:00Z      | 2026-01-16T00:00Z
            0 0 31 * *        | UTC           | 2026-01-31T00:00Z      | 2026-03-31T00:00Z      | 2026-05-31T00:00Z
            0 0 29 feb *      | UTC           | 2092-02-29T00:00Z      | 2096-02-29T00:00Z      | 2104-02-29T00:00Z
            @Monthly          | asia/kolkata  | 2026-01-01T00:00+05:30 | 2026-02-01T00:00+05:30 | 2026-03-01T00:00+05:30
            30 2 * * *        | Europe/Paris  | 2026-03-28T02:30+01:00 | 2026-03-29T03:00+02:00 | 2026-03-30T02:30+02:00
            30 2 * * *        | Europe/Paris  | 2026-10-24T02:30+02:00 | 2026-10-25T02:30+02:00 | 2026-10-26T02:30+01:00
            0 1,2,3,4 * * *   | Europe/Paris  | 2026-03-29T01:00+01:00 | 2026-03-29T03:00+02:00 | 2026-03-29T04:00+02:00
            30 * * * *        | Europe/Paris  | 2026-03-29T01:30+01:00 | 2026-03-29T03:30+02:00 | 2026-03-29T04:30+02:00
            30 * * * *        | Europe/Paris  | 2026-10-25T02:30+02:00 | 2026-10-25T02:30+01:00 | 2026-10-25T03:30+01:00
            @daily            | America/Havana | 2020-03-07T00:00-05:00 | 2020-03-08T01:00-04:00 | 2020-03-09T00:00-04:00
            """)
    void runsFollowEachOtherInBothDirections(
            String schedule, String zone, OffsetDateTime first, OffsetDateTime second, OffsetDateTime third) {
        Cron cron = Cron.parse(schedule, zone);

        assertThat(cron.firstAfter(first.toInstant())).isEqualTo(run(second));
        assertThat(cron.firstAfter(second.toInstant())).isEqualTo(run(third));
        assertThat(cron.lastUpTo(third.toInstant())).isEqualTo(run(third));
        assertThat(cron.lastUpTo(third.toInstant().minusMillis(1))).isEqualTo(run(second));
        assertThat(cron.lastUpTo(second.toInstant().minusMillis(1))).isEqualTo(run(first));
    }

    @Test
    void aRunThatTheClocksPushPastMidnightKeepsItsDate() {
        // Here 2009-06-19 ended at 23:00.
        Run run = Cron.parse("30 23 * * *", "Asia/Dhaka").firstAfter(Instant.parse("2009-06-19T00:00:00Z"));

        assertThat(run.time()).isEqualTo("2009-06-19T17:00:00Z");
        assertThat(run.date()).isEqualTo("2009-06-19");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            60 * * * *     | UTC   | the minute '60' is not from 0 to 59
            */90 * * * *   | UTC   | the minute '*/90' needs a step from 1 to 60
            */0 * * * *    | UTC   | needs a step
            0 22-2 * * *   | UTC   | the hour '22-2' runs backwards
            0 0 L * *      | UTC   | the day of the month 'L' is not from 1 to 31
            0 0 1, * *     | UTC   | the day of the month '' is not a value
            0 0 * * monday | UTC   | or one of sun mon
            0 0 30 2 *     | UTC   | a day that no year has
            0 0 0 * * *    | UTC   | neither five fields
            @reboot        | UTC   | @daily
            @daily         | Paris | timeZone: 'Paris' is not the name of a time zone
            @daily         | UTC+2 | timeZone
            """)
    void aMistakeIsNamed(String schedule, String zone, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cron.parse(schedule, zone))
                .withMessageContaining(message);
    }

    private static Run run(OffsetDateTime time) {
        return new Run(time.toInstant(), time.toLocalDate());
    }
}
