"""Drive the dashboard in Chromium, as a visitor would. The benchmarks and scripts use this too."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.data import lacking

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 60_000

expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("CHROMIUM") or next(filter(None, found), None)
    path = path or lacking("Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


class Window:
    """A browser of its own, with no cookies or session from any other."""

    def __init__(self, browser, url, width=1366, height=900, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page, self.hosts, self.errors = context.new_page(), set(), []
        self.page.set_default_timeout(PATIENCE)
        self.page.on("request", lambda request: self.hosts.add(urlsplit(request.url).netloc))
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.headline = self.page.locator("h1").first
        self.open(url)

    def open(self, url):
        self.page.goto(url)
        self._arrive()

    def reload(self):
        self.page.reload()
        self._arrive()

    def _arrive(self):
        self.headline.or_(self.page.get_by_test_id("stAlert")).first.wait_for()
        if not self.page.url.startswith("file:"):
            self.settle()

    def settle(self):
        self.page.wait_for_timeout(300)
        self.page.wait_for_selector("[data-test-script-state=notRunning]")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
        assert not self.page.get_by_test_id("stException").count()

    def upload(self, files, label="Upload your data"):
        """`files` maps names to bytes."""
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        picker = box.locator("input[type=file]").element_handle()
        picker.set_input_files(
            [
                {"name": name, "mimeType": "text/plain", "buffer": data}
                for name, data in files.items()
            ]
        )
        self.page.wait_for_function("picker => !picker.isConnected", arg=picker)
        self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        self.settle()

    def unfold(self, label):
        self.page.locator("summary", has_text=label).click()
        self.settle()

    def type(self, label, text):
        field = self.page.locator(f'input[aria-label="{label}"]')
        field.fill(str(text))
        field.press("Enter")

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return Path(started.value.path()).read_bytes()

    def create_link(self):
        """The link, then its secret if it has one."""
        self.click("Share")
        self.click("Create link")
        blocks = self.page.get_by_role("dialog").get_by_test_id("stCode")
        expect(blocks.first).to_contain_text("http")
        return [text.strip() for text in blocks.all_inner_texts()]
