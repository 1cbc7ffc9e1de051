import pytest

from core import RegularizedLDA, cross_validate_line, progress
from tests.data import blobs


@pytest.fixture(autouse=True)
def report_at_once(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "INTERVAL_SECONDS", 0)


def test_progress_only_rises_within_a_stage():
    reports = []
    with progress.watching(lambda label, done: reports.append((label, done))):
        RegularizedLDA(alpha="auto").fit(*blobs(60, 3, 2))
    shares = [done for label, done in reports if label == "Tuning"]
    assert shares == pytest.approx(sorted(shares))
    assert (shares[0], shares[-1] > 0.9) == (0, True)


def test_a_listener_can_abandon_the_work():
    def give_up(label, done):
        raise KeyboardInterrupt(label)

    with pytest.raises(KeyboardInterrupt, match="Descending"), progress.watching(give_up):
        cross_validate_line([1, 2, 4], [1, 3, 4], method="fixed", iterations=10**7)
