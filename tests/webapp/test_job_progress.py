from cijie.webapp.components.job_progress import duration


def test_durations_are_rounded():
    shown = [duration(seconds) for seconds in (0.1, 7, 33, 59, 600, 9000)]
    assert shown == ["1 s", "7 s", "35 s", "1 min", "10 min", "2.5 h"]
