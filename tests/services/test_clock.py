"""The simulated clock."""

from datetime import UTC, datetime, timedelta

import pytest

pytestmark = pytest.mark.jitterbit(now="2025-03-29T12:00:00", timezone="Europe/Oslo")


@pytest.fixture
def clock(jitterbit):
    return jitterbit.clock


def test_it_stands_still_in_the_agents_zone(clock):
    assert [clock.now.isoformat() for _ in range(2)] == ["2025-03-29T12:00:00+01:00"] * 2
    assert repr(clock) == "<Clock at 2025-03-29T12:00:00+01:00>"


def test_it_advances_by_elapsed_time(clock):
    clock.advance(timedelta(days=1))
    clock.advance(minutes=1.5)
    clock.advance(timedelta(seconds=2), microseconds=1)
    clock.advance(seconds=0)

    assert clock.now.isoformat() == "2025-03-30T13:01:32.000001+02:00"


@pytest.mark.parametrize(
    "when",
    ["2025-07-01T02:00", "2025-07-01T00:00Z", datetime(2025, 7, 1, 2), datetime(2025, 7, 1, tzinfo=UTC)],
)
def test_it_moves_to_a_moment(clock, when):
    clock.move_to(when)

    assert clock.now == datetime(2025, 7, 1, tzinfo=UTC)


def test_it_never_goes_back(clock):
    for move in (lambda: clock.advance(microseconds=-1), lambda: clock.move_to("2025-01-01")):
        with pytest.raises(ValueError, match="never goes back.*`now` setting"):
            move()


@pytest.mark.parametrize(("arguments", "keywords"), [((), {}), ((60,), {}), ((60,), {"days": 1})])
def test_a_bare_number_has_no_unit(clock, arguments, keywords):
    with pytest.raises(TypeError, match=r"advance\(minutes=30\)"):
        clock.advance(*arguments, **keywords)


def test_a_step_that_moves_it_sleeps(jitterbit, clock):
    run = jitterbit.run(jitterbit.project.operation("A", lambda context: clock.advance(hours=3)))

    assert (run.status, clock.now.hour) == ("Canceled", 14)


def test_now_with_milliseconds_never_repeats_and_leaves_the_clock_alone(jitterbit, clock):
    assert [jitterbit.evaluate("String(Now_())")[-6:] for _ in range(3)] == ["00.000", "00.001", "00.002"]
    assert clock.now.microsecond == 0
