import pytest

from tests import servers
from tests.browser import Window, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with servers.dashboard(f"sqlite:///{tmp_path_factory.mktemp('site') / 'links.sqlite'}") as url:
        yield url


@pytest.fixture
def visit(browser):
    """Open an address in a new window, which must raise no error and call no other host."""
    windows = []

    def open_window(url, **options):
        windows.append(Window(browser, url, **options))
        return windows[-1]

    yield open_window
    for window in windows:
        window.page.context.close()
        assert not window.errors
        assert len(window.hosts - {""}) <= 1, window.hosts
