"""A dashboard on loopback, and Chromium to visit it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.dashboard.launched import free_port, listening, until

PATIENCE = 90_000  # milliseconds; the first run on a new machine compiles the kernels
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
AT_REST = """() => document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-testid=stMain] [data-stale=true]')"""
UNFOLD_AROUND = "field => field.closest('details:not([open])')?.querySelector('summary').click()"


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def dashboard(folder):
    """Start the command from `folder`, and yield its address and its process."""
    port = free_port()
    server = subprocess.Popen(
        [sys.executable, "-m", "clustagree_core", "--port", str(port)],
        cwd=folder,
        env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true", "CLUSTAGREE_DATA": f"{folder}/kept"},
        stdout=sys.__stderr__,  # Streamlit prints its tracebacks there
    )
    try:
        until(lambda: server.poll() is not None or listening(port))
        yield f"http://127.0.0.1:{port}", server
    finally:
        server.terminate()
        server.wait(60)


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


class Visitor:
    """One person's browser. Requests for any other host are blocked and recorded."""

    def __init__(self, browser, address, **options):
        self.address, self.outside_requests, self.dialogs = address, [], []
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}} | options)
        self.context.set_default_timeout(PATIENCE)
        self.context.route(lambda url: not url.startswith((address, "file:")), self._block)
        self.page = self.context.new_page()
        self.page.on("dialog", lambda dialog: (self.dialogs.append(dialog), dialog.dismiss()))

    def _block(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.get_by_role("heading", level=1).wait_for()
        self.settle()

    def settle(self):
        """Wait until the page has finished drawing, and check that it did not crash."""
        for _ in range(2):
            self.page.wait_for_timeout(150)
            self.page.wait_for_function(AT_REST)
        crashes = self.page.get_by_test_id("stException").all_inner_texts()
        assert not crashes, crashes

    def go(self, title, view=None):
        self.menu_entry(title).click()
        self.settle()
        if view:
            self.view(view)

    def menu_entry(self, title):
        return self.page.locator(".st-key-menu a").filter(
            has=self.page.get_by_text(title, exact=True)
        )

    def view(self, name):
        self.page.get_by_role("radio", name=name, exact=True).click()
        self.settle()

    def button(self, name):
        return self.page.locator("button").filter(has_text=name, visible=True).first

    def click(self, name):
        self.button(name).click()
        self.settle()

    def unfold(self, label):
        self.page.get_by_text(label, exact=True).first.click()
        self.settle()

    def fill(self, label, value):
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))
        # A redraw can fold away what was just unfolded.
        field.first.evaluate(UNFOLD_AROUND)
        field.first.fill(str(value))
        field.first.press("Enter")
        self.settle()

    def choose(self, label, option):
        field = self.page.get_by_role("combobox", name=label).first
        field.click()
        field.press_sequentially(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        self.settle()

    def upload(self, label, path):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        field = uploader.locator("input[type=file]").element_handle()
        field.set_input_files(path)
        self.page.wait_for_function("field => !field.isConnected", arg=field)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value.path()

    def sees(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)
        self.settle()
