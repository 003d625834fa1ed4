import os

import pytest

from tests.dashboard.browser import Visitor, chromium, dashboard, find_chromium


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    if not find_chromium():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Chromium is not on the PATH; set CHROMIUM to the browser's file")
    with dashboard(tmp_path_factory.mktemp("elsewhere")) as (address, _):
        yield address


@pytest.fixture(scope="package")
def browser(address):
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_visitor(browser, address):
    visitors = []

    def arrive():
        visitors.append(Visitor(browser, address))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
        assert (visitor.outside_requests, visitor.dialogs) == ([], [])


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
