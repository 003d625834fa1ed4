"""Every page without a browser: empty, with data, and with results."""

import pytest
from streamlit.testing.v1 import AppTest

from clustagree_core.bundle import ROOT
from clustagree_core.examples import EXAMPLES
from clustagree_core.progress import Progress
from clustagree_core.server.process import REGISTRY

PAGES = sorted(path.name for path in (ROOT / "pages").glob("*.py"))


def visit(page, token=None):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    if token:
        app.query_params["workspace"] = token
    app.run().switch_page(f"pages/{page}").run()
    assert not app.exception
    return app


def workspace_with(example, *, run):
    token = REGISTRY.create()
    study = REGISTRY.find(token).open(example.inputs(), example.settings.changed(runs=120))
    if run:
        study.run(Progress())
    return token


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_without_data(page):
    app = visit(page)
    assert app.title
    assert not app.error


@pytest.mark.parametrize("run", [False, True], ids=["loaded", "run"])
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.file)
def test_every_page_opens_with_an_example(example, run):
    token = workspace_with(example, run=run)
    for page in PAGES:
        assert not visit(page, token).error


def test_a_changed_setting_hides_the_result_until_it_is_changed_back():
    token = workspace_with(EXAMPLES[0], run=True)
    assert visit("agreement.py", token).success
    visit("methods.py", token).number_input(key="k").set_value(4).run()
    stale = visit("agreement.py", token)
    assert not stale.success
    assert "not been run yet" in stale.info[0].value
    visit("methods.py", token).number_input(key="k").set_value(5).run()
    assert visit("agreement.py", token).success


def test_alpha_changes_the_threshold_without_new_runs():
    token = workspace_with(EXAMPLES[0], run=True)
    app = visit("agreement.py", token)
    before = REGISTRY.find(token).study.analysis()
    app.button_group(key="alpha").set_value(0.01).run()
    after = REGISTRY.find(token).study.analysis()
    assert after.scores is before.scores
    assert after.threshold < before.threshold
    assert f"{after.threshold:.3f}" in app.success[0].value


def test_a_visitor_whose_workspace_has_gone_is_told_so():
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params["workspace"] = "no such token"
    assert "no longer on the server" in app.run().error[0].value
