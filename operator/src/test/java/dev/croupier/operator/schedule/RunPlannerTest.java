package dev.croupier.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ScheduleStatus;
import dev.croupier.crd.ScheduledShuffleJob;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stories of an hourly schedule that was created at 00:30 on 2026-01-01. */
class RunPlannerTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private static final String BY_TIME = "steps: [{filter: 'at < $scheduledTime::TIMESTAMPTZ'}]";

    private String times = "@hourly";
    private String work = "steps: [{show: 1}]";
    private ScheduledShuffleJob schedule = schedule("");
    private final List<ShuffleJob> jobs = new ArrayList<>();

    @Test
    void eachRunStartsOnceAndNoneFromBeforeTheSchedule() {
        change("concurrencyPolicy: Allow");
        assertThat(pass("00:59").next()).contains(at("01:00"));
        assertThat(runs()).isEmpty();

        pass("01:00");
        pass("01:01");
        pass("02:00");

        assertThat(runs()).containsExactly("01:00", "02:00");
        assertThat(status().active()).containsExactly("sales-29453820", "sales-29453880");
        assertThat(status().nextScheduleTime()).isEqualTo("2026-01-01T03:00:00Z");
    }

    @Test
    void aJobHasItsTemplateAndItsTimeAndItsLocalDate() {
        change("timeZone: America/New_York");
        pass("01:07");

        ShuffleJob job = jobs.get(0);
        assertThat(job.getSpec().parameters())
                .isEqualTo(Map.of(
                        "region", "west", "scheduledTime", "2026-01-01T01:00:00Z", "scheduledDate", "2025-12-31"));
        assertThat(job.getSpec().steps())
                .isEqualTo(schedule.getSpec().jobTemplate().spec().steps());
        assertThat(job.getMetadata().getLabels()).isEqualTo(Map.of("team", "sales", "croupier.dev/schedule", "sales"));
    }

    @Test
    void aRunIsNotRepeatedWhenItsJobIsGoneOrItsStatusWasNeverWritten() {
        pass("01:00");
        schedule.setStatus(null);
        assertThat(pass("01:01").start()).isEmpty();

        jobs.clear();
        assertThat(pass("01:02").start()).isEmpty();
    }

    @Test
    void aClockThatIsSetBackRepeatsNothing() {
        pass("02:00");

        assertThat(pass("01:00").next()).contains(at("03:00"));
        assertThat(runs()).containsExactly("02:00");
    }

    @Test
    void afterYearsOfAbsenceOnlyTheLatestRunStartsAndTheRestAreNamed() {
        Plan plan = RunPlanner.plan(new History(schedule, jobs), Instant.parse("2031-05-05T05:05:00Z"));

        assertThat(plan.start().orElseThrow().time()).isEqualTo("2031-05-05T05:00:00Z");
        assertThat(plan.skipped().orElseThrow().message())
                .isEqualTo("Skipped the runs from 2026-01-01T01:00:00Z to 2031-05-05T04:00:00Z: a later one is due");
    }

    @Test
    void aRunPastItsDeadlineIsSkipped() {
        change("startingDeadlineSeconds: 300");

        assertThat(pass("01:06").skipped().orElseThrow().message())
                .isEqualTo("Skipped the run of 2026-01-01T01:00:00Z: startingDeadlineSeconds has passed");
        pass("02:05");
        assertThat(runs()).containsExactly("02:00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "concurrencyPolicy: Forbid"})
    void aRunWaitsForTheLastSoThatAnOlderOneNeverPublishesAfterIt(String policy) {
        change(policy);
        pass("01:00");
        pass("02:00");
        assertThat(ready().reason()).isEqualTo("WaitingForJob");
        assertThat(ready().message()).contains("02:00", "sales-29453820");
        assertThat(runs()).containsExactly("01:00");

        finish(JobCondition.FAILED, "02:10");
        pass("02:10");
        assertThat(runs()).containsExactly("01:00", "02:00");
    }

    @Test
    void replaceDeletesOnlyWhatHasNotFinished() {
        change("concurrencyPolicy: Replace");
        pass("01:00");
        finish(JobCondition.COMPLETE, "01:10");
        pass("02:00");
        pass("03:00");

        assertThat(runs()).containsExactly("01:00", "03:00");
        assertThat(status().active()).hasSize(1);
    }

    @Test
    void replaceWaitsForAJobThatPublishes() {
        change("concurrencyPolicy: Replace");
        pass("01:00");
        jobs.get(0)
                .setStatus(YAML.unmarshal("conditions: [{type: Publishing, status: 'True'}]", ShuffleJobStatus.class));

        assertThat(pass("02:00").replaced()).isEmpty();
        assertThat(ready().reason()).isEqualTo("WaitingForJob");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "concurrencyPolicy: Allow", "concurrencyPolicy: Replace"})
    void missedRunsAreMadeUpOneAtATimeAndOldestFirst(String policy) {
        work = BY_TIME;
        change(policy);
        pass("00:40");

        for (int run = 1; run <= 3; run++) {
            assertThat(pass("03:1" + run).skipped()).isEmpty();
            pass("03:1" + run);
            assertThat(runs()).hasSize(run);
            finish(run == 2 ? JobCondition.FAILED : JobCondition.COMPLETE, "03:1" + run);
        }

        assertThat(runs()).containsExactly("01:00", "02:00", "03:00");
        assertThat(pass("03:20").next()).contains(at("04:00"));
    }

    @Test
    void runsThatASlowJobHeldBackAreMadeUp() {
        work = "program: {className: Any, args: ['${scheduledTime}']}";
        change("");
        pass("01:00");
        pass("02:00");
        pass("03:00");
        assertThat(status().nextScheduleTime()).isEqualTo("2026-01-01T02:00:00Z");

        finish(JobCondition.COMPLETE, "03:10");
        pass("03:10");
        assertThat(runs()).containsExactly("01:00", "02:00");
    }

    @Test
    void aTemplateThatUsesOnlyTheDateMakesUpTheLastRunOfEachDate() {
        work = "steps: [{write: {path: 'data/${scheduledDate}'}}]";
        change("timeZone: Europe/Paris");

        assertThat(backlog("2026-01-03T05:30:00Z").runs())
                .map(run -> run.date() + " " + run.time())
                .containsExactly(
                        "2026-01-01 2026-01-01T22:00:00Z",
                        "2026-01-02 2026-01-02T22:00:00Z",
                        "2026-01-03 2026-01-03T05:00:00Z");
    }

    @Test
    void onlyTheLatestHundredAreMadeUp() {
        work = BY_TIME;
        change("");

        Plan plan = RunPlanner.plan(new History(schedule, jobs), Instant.parse("2031-05-05T05:05:00Z"));

        assertThat(plan.start().orElseThrow().time()).isEqualTo("2031-05-01T02:00:00Z");
        assertThat(plan.skipped().orElseThrow().message())
                .endsWith("to 2031-05-01T01:00:00Z: only the latest 100 are made up");
    }

    @Test
    void noRunIsMadeUpPastItsDeadline() {
        work = BY_TIME;
        change("startingDeadlineSeconds: 7200");

        assertThat(pass("04:30").skipped().orElseThrow().message()).contains("02:00", "startingDeadlineSeconds");
        assertThat(runs()).containsExactly("03:00");
    }

    @Test
    void noRunIsMadeUpForASuspensionThoughTheLatestHasToWait() {
        work = BY_TIME;
        change("");
        pass("01:00");
        change("suspend: true");
        pass("01:30");
        change("suspend: false");
        pass("04:10");
        finish(JobCondition.COMPLETE, "04:20");

        assertThat(pass("04:20").skipped().orElseThrow().message()).contains("02:00", "03:00", "suspended");
        assertThat(runs()).containsExactly("01:00", "04:00");
    }

    @Test
    void noRunIsMadeUpForASuspensionThatNoOperatorSaw() {
        work = BY_TIME;
        change("");
        pass("00:40");
        change("suspend: true");
        change("suspend: false");
        pass("04:10");

        assertThat(runs()).containsExactly("04:00");
    }

    @Test
    void aNewScheduleMakesUpNoRunThatTheOldOneDidNotHave() {
        work = BY_TIME;
        times = "@monthly";
        change("");
        pass("00:40");
        times = "@hourly";
        change("");
        pass("09:10");

        assertThat(runs()).containsExactly("09:00");
    }

    @Test
    void aResumedScheduleStartsTheLastRunThatItMissed() {
        change("suspend: true");
        assertThat(pass("03:00").next()).isEmpty();
        assertThat(runs()).isEmpty();

        change("suspend: false");
        pass("03:20");
        assertThat(runs()).containsExactly("03:00");
    }

    @Test
    void historyKeepsTheLastThreeCompleteJobsAndTheLastFailedOne() {
        for (int hour = 1; hour <= 7; hour++) {
            pass("0" + hour + ":00");
            finish(hour == 2 || hour == 3 ? JobCondition.FAILED : JobCondition.COMPLETE, "0" + hour + ":10");
        }
        pass("08:00");
        assertThat(runs()).containsExactly("03:00", "05:00", "06:00", "07:00", "08:00");

        change("successfulJobsHistoryLimit: 0, failedJobsHistoryLimit: 0");
        pass("08:01");
        pass("08:02");
        assertThat(runs()).containsExactly("08:00");
        assertThat(status().lastSuccessfulTime()).isEqualTo("2026-01-01T07:10:00Z");
    }

    @Test
    void aJobOfAnotherOwnerIsLeftAlone() {
        change("concurrencyPolicy: Replace");
        pass("01:00");
        jobs.get(0).getMetadata().getOwnerReferences().get(0).setUid("an earlier schedule of this name");
        pass("02:00");

        assertThat(runs()).containsExactly("01:00", "02:00");
    }

    @Test
    void aWrongScheduleSaysSoUntilItIsMended() {
        change("timeZone: Mars/Olympus");
        pass("00:40");
        pass("00:45");
        assertThat(ready().holds()).isFalse();
        assertThat(ready().message()).contains("Mars/Olympus");
        assertThat(ready().lastTransitionTime()).isEqualTo("2026-01-01T00:40:00Z");

        change("");
        pass("00:50");
        assertThat(ready().holds()).isTrue();
        assertThat(ready().lastTransitionTime()).isEqualTo("2026-01-01T00:50:00Z");
    }

    /** Plans, and plays the API server. */
    private Plan pass(String time) {
        History history = new History(schedule, jobs);
        Plan plan = RunPlanner.plan(history, at(time));
        if (plan.start().isPresent()) {
            ShuffleJob job = ScheduledJobs.of(schedule, plan.start().get());
            job.getMetadata().setCreationTimestamp(at(time).toString());
            jobs.removeAll(plan.replaced());
            jobs.add(job);
            history = history.after(plan, job);
        }
        schedule.setStatus(history.status(plan, at(time)));
        jobs.removeAll(history.expired());
        return plan;
    }

    private Backlog backlog(String time) {
        Cron cron = Cron.parse(times, schedule.getSpec().timeZone());
        return Backlog.of(new History(schedule, jobs), cron, Instant.parse(time));
    }

    private void finish(String condition, String time) {
        jobs.get(jobs.size() - 1).setStatus(YAML.unmarshal("""
                completionTime: '%s'
                conditions: [{type: %s, status: 'True'}, {type: Finished, status: 'True'}]
                """.formatted(at(time), condition), ShuffleJobStatus.class));
    }

    private void change(String fields) {
        ScheduleStatus status = schedule.getStatus();
        long generation = status == null ? 1 : schedule.getMetadata().getGeneration() + 1;
        schedule = schedule(fields);
        schedule.getMetadata().setGeneration(generation);
        schedule.setStatus(status);
    }

    private List<String> runs() {
        return jobs.stream()
                .map(job -> job.getSpec().parameters().get("scheduledTime").substring(11, 16))
                .toList();
    }

    private ScheduleStatus status() {
        return schedule.getStatus();
    }

    private JobCondition ready() {
        return status().conditions().get(0);
    }

    private static Instant at(String time) {
        return Instant.parse("2026-01-01T" + time + ":00Z");
    }

    private ScheduledShuffleJob schedule(String fields) {
        return YAML.unmarshal("""
                metadata: {name: sales, uid: u1, generation: 1, creationTimestamp: '2026-01-01T00:30:00Z'}
                spec: {
                  schedule: '%s',
                  jobTemplate: {
                    metadata: {labels: {team: sales}},
                    spec: {parameters: {region: west, scheduledDate: '1999-01-01'}, %s}},
                  %s}
                """.formatted(times, work, fields), ScheduledShuffleJob.class);
    }
}
