"""Schedules. The clock starts on Monday 6 January 2025, at 09:00."""

import pytest

from pytest_jitterbit import Schedule, SimulationError


@pytest.fixture
def starts(org):
    def after(schedule, script="1;", form="%m-%d", **jump):
        org.project.operation("Job", script, schedule=schedule)
        org.enable_schedules()
        org.clock.advance(**jump)
        org.settle()
        return " ".join(f"{run['Job'].started:{form}}" for run in org.runs)

    return after


@pytest.mark.parametrize(
    ("rule", "days", "expected"),
    [
        ({}, 3, "01-06 01-07 01-08"),
        ({"interval": 3}, 8, "01-06 01-09 01-12"),
        ({"interval": 3, "start_date": "2025-01-01"}, 5, "01-07 01-10"),
        ({"start_date": "2025-01-08", "end_date": "2025-01-09"}, 30, "01-08 01-09"),
        ({"weekdays": ["tue", "sun"]}, 9, "01-07 01-12 01-14"),
        ({"weekdays": ["mon", "fri"], "interval": 2, "start_date": "2025-01-08"}, 22, "01-10 01-20 01-24"),
        ({"day_of_month": 15, "interval": 2}, 150, "01-15 03-15 05-15"),
        ({"day_of_month": 31}, 90, "01-31 03-31"),
        ({"weekdays": "tue", "week_of_month": 1}, 60, "01-07 02-04 03-04"),
        ({"weekdays": "fri", "week_of_month": 4, "interval": 2}, 90, "01-24 03-28"),
        ({"weekdays": "fri", "week_of_month": -1}, 90, "01-31 02-28 03-28"),
    ],
)
def test_day_rules(starts, rule, days, expected):
    assert starts(Schedule(at="12:00", **rule), days=days) == expected


def test_repeats_lie_between_two_times_inclusive_and_start_after_now(starts):
    schedule = Schedule(at="08:30", every_minutes=30, until="10:00")

    assert starts(schedule, form="%H:%M", days=1) == "09:30 10:00 08:30 09:00"


def test_a_due_run_is_skipped_while_the_last_is_going(starts):
    assert starts(Schedule(every_minutes=10), "Sleep(15 * 60);", "%H:%M", minutes=55) == "09:10 09:30 09:50"


@pytest.mark.jitterbit(timezone="Asia/Tokyo")
@pytest.mark.parametrize(("zone", "expected"), [("", "12:00"), ("UTC", "21:00")])
def test_times_are_the_agents_unless_the_schedule_has_a_zone(starts, zone, expected):
    assert starts(Schedule(at="12:00", timezone=zone), form="%H:%M", days=1) == expected


@pytest.mark.parametrize(
    ("day", "expected"),
    [("2025-03-30", "01:00 03:00 04:00 05:00"), ("2025-10-26", "01:00 02:00 02:00 03:00")],
)
def test_an_hourly_job_stays_hourly_when_summer_time_changes(harmony, day, expected):
    org = harmony(now=f"{day}T00:00:00", timezone="Europe/Oslo")
    org.project.operation("Job", "1;", schedule=Schedule(every_minutes=60))
    org.enable_schedules()

    org.clock.advance(hours=4)

    assert [f"{run['Job'].started:%H:%M}" for run in org.runs] == expected.split()


def test_a_schedule_runs_only_while_enabled_and_only_once(org, project):
    project.operation("Next", "1;")
    for name in ("Job", "Other"):
        project.operation(name, "1;", on_success="Next", schedule=Schedule(every_minutes=60))
    org.clock.advance(hours=5)

    org.enable_schedules("Job")
    org.enable_schedules("Job")
    org.clock.advance(hours=2)
    org.disable_schedules()
    org.clock.advance(hours=5)

    assert [(run.names, run.agent.name) for run in org.runs] == [
        (["Job", "Next"], f"agent-{n}") for n in (1, 2)
    ]


def test_an_error_in_a_scheduled_run_reaches_the_test(starts):
    with pytest.raises(ZeroDivisionError):
        starts(Schedule(), lambda context: 1 / 0, days=1)


@pytest.mark.parametrize("names", [(), ("Job",)])
def test_there_must_be_a_schedule_to_enable(org, project, names):
    project.operation("Job", "1;")

    with pytest.raises(ValueError, match="schedule"):
        org.enable_schedules(*names)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"weekdays": ["monday"]}, "Did you mean 'mon'"),
        ({"interval": 0}, "interval >= 1"),
        ({"at": "25:00"}, "hour"),
        ({"start_date": "6 Jan"}, "6 Jan"),
        ({"week_of_month": 1}, "needs weekdays"),
        ({"day_of_month": 1, "weekdays": ["mon"]}, "not both"),
        ({"at": "10:00", "until": "09:00", "every_minutes": 5}, "earlier"),
        ({"start_date": "2025-02-01", "end_date": "2025-01-01"}, "before it starts"),
    ],
)
def test_a_wrong_schedule_is_refused_where_it_is_written(rule, message):
    with pytest.raises((ValueError, KeyError), match=message):
        Schedule(**rule)


def test_years_of_a_frequent_schedule_are_refused_before_any_run(org, starts):
    with pytest.raises(SimulationError, match="'Job' would take this test past 200,000 scheduled runs"):
        starts(Schedule(every_minutes=1), days=3650)

    assert org.runs == []
    org.clock.advance(minutes=3)
    assert len(org.runs) == 3


@pytest.mark.jitterbit(max_scheduled_runs=10)
def test_the_limit_on_scheduled_runs_covers_every_schedule_and_every_way_to_pass_time(jitterbit):
    for name in "AB":
        jitterbit.project.operation(name, "1", schedule=Schedule(every_minutes=1))
    jitterbit.project.operation("Wait", "Sleep(60)")
    jitterbit.enable_schedules()
    jitterbit.clock.advance(minutes=4)

    with pytest.raises(SimulationError, match="max_scheduled_runs"):
        jitterbit.clock.advance(minutes=2)
    jitterbit.clock.advance(minutes=1)
    assert len(jitterbit.runs) == 10
    with pytest.raises(SimulationError, match="max_scheduled_runs"):
        jitterbit.run("Wait")
