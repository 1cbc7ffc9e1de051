"""The server stops long work, refuses what cannot fit, and gives memory back."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pandas as pd
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from core import limits, progress
from core.discriminant.threads import threads_for
from core.limits import MEGABYTE
from core.ui import memory, tenancy
from core.ui.views import course
from tests import servers
from tests.dashboard.test_pages import Visitor
from tests.data import blob_frame, csv


@pytest.fixture
def endless_tab(monkeypatch):
    """Each start of a Learning rate tab that would never end."""
    starts = []

    def compare_rates(line):
        starts.append(line)
        for _ in progress.tracked(range(10**9), 10**9, "Descending"):
            time.sleep(0.01)

    monkeypatch.setattr(course, "compare_rates", compare_rates)
    return starts


def test_long_work_is_stopped_with_what_to_lower(monkeypatch):
    visitor = Visitor("classification", sample="breast_cancer")
    monkeypatch.setenv("FOLDLINE_MAX_SECONDS", "0.2")
    visitor.set("folds", 569)
    assert re.search("stopped.*fewer folds.*command", visitor.errors[0])
    monkeypatch.delenv("FOLDLINE_MAX_SECONDS")
    visitor.set("folds", 3)
    assert (visitor.errors, "of 569" in visitor.headline) == ([], True)


def test_a_tab_that_ran_out_starts_again_only_when_asked(monkeypatch, endless_tab):
    visitor = Visitor("regression")
    monkeypatch.setenv("FOLDLINE_MAX_SECONDS", "1")
    visitor.tab("Learning rate")
    visitor.run()
    assert (len(endless_tab), "fewer iterations" in visitor.errors[0]) == (1, True)
    visitor.press("Try again")
    assert len(endless_tab) == 2
    visitor.tab("Folds")
    assert visitor.errors == []


def test_an_upload_that_cannot_fit_is_refused_and_the_page_kept(monkeypatch):
    visitor = Visitor("classification")
    before = visitor.headline
    monkeypatch.setattr(memory, "resident", lambda: 99 * MEGABYTE)
    monkeypatch.setenv("FOLDLINE_MAX_MEMORY_MB", "100")
    visitor.upload(csv(blob_frame(30_000)))
    assert re.search("needs about.*limit is 100 MB", visitor.errors[0])
    assert visitor.headline == before


def test_a_visitor_put_to_rest_loses_nothing():
    visitor = Visitor("classification")
    visitor.upload(csv(blob_frame()))
    visitor.set("folds", 4)
    visit, headline = visitor.app.session_state["visit"], visitor.headline
    analysis = visit.chosen
    assert (visit.rest(600), visit.rest(0), visit.chosen) == (False, True, None)
    visitor.run()
    assert (visit.chosen, visitor.headline) == (analysis, headline)


def test_a_visitor_being_served_is_not_put_to_rest():
    visit = Visitor().app.session_state["visit"]
    with visit.served():
        assert not visit.rest(0)


@pytest.fixture
def held(monkeypatch):
    """Megabytes that idle visitors hold, on a server with a limit of 100."""
    sizes = [30, 30]
    monkeypatch.setenv("FOLDLINE_MAX_MEMORY_MB", "100")
    monkeypatch.setattr(memory, "resident", lambda: (20 + sum(sizes)) * MEGABYTE)
    return sizes


@pytest.mark.parametrize(("size", "left"), [(20, 2), (21, 1), (80, 0)])
def test_only_as_many_results_are_dropped_as_a_claim_needs(held, size, left):
    memory.Budget(lambda: bool(held and held.pop())).claim("a", size * MEGABYTE, progress.check)
    assert len(held) == left


def test_a_claim_beyond_the_limit_costs_nobody_their_results(held):
    with pytest.raises(memory.NoRoomError, match="about 101 MB"):
        memory.Budget(lambda: bool(held.pop())).claim("a", 101 * MEGABYTE, progress.check)
    assert held == [30, 30]


def test_a_claim_waits_for_another_to_end(held):
    budget, waited = memory.Budget(tenancy.rest_one), Event()
    budget.claim("first", 15 * MEGABYTE, progress.check)
    with ThreadPoolExecutor() as pool:
        second = pool.submit(budget.claim, "second", 15 * MEGABYTE, waited.set)
        assert (waited.wait(30), second.done()) == (True, False)
        budget.release("first")
        second.result(30)


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"memory.max": "5000"}, 5000),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "7000"}, 7000),
        ("4:memory:/docker/a", {"memory/memory.limit_in_bytes": "9000"}, 9000),
        ("0::/", {"memory.max": "max"}, psutil.virtual_memory().total),
    ],
    ids=["container", "parent group", "version 1", "no limit"],
)
def test_the_default_limit_follows_the_cgroup(tmp_path, membership, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.installed(tmp_path) == expected


def test_the_deadline_ends_with_its_block(monkeypatch):
    monkeypatch.setenv("FOLDLINE_MAX_SECONDS", "1e-9")
    with limits.deadline("rows"), pytest.raises(limits.OutOfTimeError, match="fewer rows"):
        list(progress.tracked("ab", 2, ""))
    assert list(progress.tracked("ab", 2, "")) == ["a", "b"]


def test_overlapping_visitors_leave_the_threads_as_they_were():
    def threads():
        return max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    first, second = threads_for(np.ones((3, 3))), threads_for(np.ones((3, 3)))
    with threadpool_limits(2):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        limited = min(pool["num_threads"] for pool in threadpool_info())
        second.__exit__(None, None, None)
        assert (limited, threads()) == (1, 2)


@pytest.fixture(scope="module")
def brief_site(browser, tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('bounds') / 'links.sqlite'}"
    with servers.dashboard(database, FOLDLINE_IDLE_SECONDS="1", FOLDLINE_SWEEP_SECONDS="1") as url:
        yield url


def test_downloads_work_after_the_results_were_dropped(visit, brief_site):
    window = visit(f"{brief_site}/regression?sample=heights&tab=Folds")
    folds = window.download("Histograms as CSV")
    time.sleep(3)
    assert window.download("Histograms as CSV") == folds
    window.click("Share")
    window.tab("Files")
    time.sleep(3)
    assert b"<html" in window.download("Report")


def test_memory_returns_with_no_later_traffic(visit, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 20))).add_prefix("x")
    with servers.dashboard(f"sqlite:///{tmp_path}/links.sqlite", FOLDLINE_SWEEP_SECONDS="1") as url:
        server = max(psutil.Process().children(), key=psutil.Process.create_time)
        window, content = visit(url), csv(table)
        window.upload({"large.csv": content})
        goal = server.memory_info().rss - len(content) - table.to_numpy().nbytes
        window.page.close()
        for _ in range(300):
            if server.memory_info().rss < goal:
                break
            time.sleep(0.1)
        assert server.memory_info().rss < goal
