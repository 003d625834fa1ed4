"""Every page without a browser: empty, with data, and with results."""

import pytest
from streamlit.testing.v1 import AppTest

from clustagree_core._support.bundle import ROOT
from clustagree_core.progress import Progress
from clustagree_core.read.grids.source import Source
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.process import REGISTRY
from clustagree_core.server.workspace import RUNS

PAGES = sorted(path.name for path in (ROOT / "pages").glob("*.py"))


def visit(page, token=None, view=None):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    if token:
        app.query_params["workspace"] = token
    app.run().switch_page(f"pages/{page}").run()
    if view:
        view_switch(app, page).set_value(view).run()
    assert not app.exception
    return app


def view_switch(app, page):
    return next((group for group in app.button_group if group.key == f"{page[:-3]} view"), None)


def every_view(page, token):
    yield (app := visit(page, token))
    for view in switch.options[1:] if (switch := view_switch(app, page)) else ():
        yield view_switch(app, page).set_value(view).run()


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
        for app in every_view(page, token):
            assert not app.exception
            assert not app.error
            assert sum(button.proto.type == "primary" for button in app.button) <= 1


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


def test_results_say_what_they_are_of_and_when_runs_are_missing():
    token = workspace_with(EXAMPLES[0], run=True)
    app = visit("clusters.py", token)
    assert (
        "cell_cycle.csv · 785 genes · 5 clusters by k-means · 120 runs" in app.main.caption[0].value
    )
    assert not any("rest on" in text.value for text in app.markdown)
    REGISTRY.find(token).change(runs=300)
    app = visit("clusters.py", token)
    assert "120 of the 300 runs" in app.markdown[0].value
    next(b for b in app.button if b.label.startswith("Finish them")).click().run()
    assert REGISTRY.find(token).jobs[RUNS].ended.wait(60)
    assert "300 runs" in visit("clusters.py", token).main.caption[0].value


def test_a_long_wait_is_announced_and_one_click_shortens_it():
    token = workspace_with(EXAMPLES[0], run=False)
    workspace = REGISTRY.find(token)
    assert not visit("methods.py", token).warning
    workspace.change(reference="ward", runs=1_000_000)
    assert "1,000,000 runs take" in visit("methods.py", token).warning[0].value
    offer = visit("run.py", token).button[0]
    assert offer.label.startswith("First look: 1,000 runs")
    offer.click().run()
    workspace.stop_all()
    assert workspace.study.settings.runs == 1000


@pytest.mark.parametrize(
    ("heading", "last_row", "told"),
    [
        ("id,a,b,c,d\n", "2-Sep,1,5,2,3", "into dates"),
        ("id,a,b,c,d\n", "g99,1,5,2", "short line"),
        ("", "g99,1,5,2,3", "no line of headings"),
        ("#1.2,,,,\n40,4,,,\nid,a,b,c,d\n", "g99,1,5,2,3", "cut short"),
        ("id,a,b,c,d\n", "g99,1,5,2,3", None),
    ],
)
def test_signs_of_a_damaged_file_stand_out_from_the_routine_steps(heading, last_row, told):
    rows = "".join(f"g{n},{n % 7}.5,{n % 5}.1,{n % 3}.2,{n % 4}.7\n" for n in range(30))
    token = REGISTRY.create()
    REGISTRY.find(token).load(Source("table.csv", f"{heading}{rows}{last_row}\n".encode()))
    warnings = [warning.value for warning in visit("data.py", token).warning]
    assert [told in warning for warning in warnings] == ([True] if told else [])


def test_the_chosen_sample_columns_are_read():
    token = workspace_with(EXAMPLES[1], run=False)
    app = visit("data.py", token)
    next(box for box in app.multiselect if box.label == "Sample columns").set_value(
        ["t1", "t3", "t5"]
    ).run()
    assert REGISTRY.find(token).study.inputs.table.columns == ("t1", "t3", "t5")
    assert "on 3 values each" in app.success[0].value


def test_a_refused_file_is_shown_and_can_be_corrected():
    rows = "".join(f"g{n},{n % 7}.5,{n % 5}.1,{n % 3}.2,{n % 4}.7\n" for n in range(30))
    token = REGISTRY.create()
    REGISTRY.find(token).load(Source("table.csv", f"id,a,b,c,d\n{rows}g99,1,2,3,oops".encode()))
    app = visit("data.py", token)
    assert "'oops' under 'd'" in app.error[0].value
    assert app.dataframe[0].value.loc[1].tolist() == ["id", "a", "b", "c", "d"]
    app.multiselect(key="columns").set_value(["a", "b", "c"]).run()
    assert "31 of 31 genes are ready" in app.success[0].value
    assert list(app.dataframe[0].value)[3:] == ["D · sample", "E · annotation"]
