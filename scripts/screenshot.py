"""Take the README's screenshot. From the project's root: python -m scripts.screenshot"""

import tempfile

from tests import servers
from tests.browser import Window, chromium
from tests.data import ROOT

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.dashboard(f"sqlite:///{folder}/links.sqlite") as site,
        chromium() as browser,
    ):
        window = Window(browser, f"{site}/classification?sample=spectra", width=1366, height=885)
        window.tab("Gamma")
        window.page.locator(".js-plotly-plot .legend").first.wait_for()
        window.page.mouse.move(0, 0)
        window.settle()
        window.page.screenshot(path=ROOT / "docs" / "screenshot.png")
