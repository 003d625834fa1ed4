"""The manual's examples run, its links lead somewhere, and it names every option."""

import re
import shlex
import shutil
from importlib.util import find_spec

import pytest

from clustagree_core._support.bundle import ROOT
from clustagree_core._support.options import declared, flag_of
from clustagree_core.cli import main
from clustagree_core.pipeline.keywords import SweepKeywords

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return page.read_text("utf-8")


def examples(page):
    """Python blocks, and the shell lines that call `clustagree`."""
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", text_of(page), re.S):
        if language == "python":
            yield compile(code, page.name, "exec")
        else:
            lines = code.replace("\\\n", " ").splitlines()
            yield from (
                shlex.split(x, comments=True)[1:] for x in lines if x.startswith("clustagree ")
            )


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    for example in examples(page):
        if isinstance(example, list):
            assert main(example) == 0, example
        else:
            if "anndata" not in example.co_names or find_spec("anndata"):
                exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_option_is_documented():
    documented = re.findall(r"--[\w-]+", text_of(ROOT / "docs/command-and-api.md"))
    for option in declared(SweepKeywords).values():
        assert flag_of(option.name, option.default is not True) in documented


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^.*bin/pytest -n auto$", text_of(ROOT / "README.md"), re.M)
    assert command in text_of(ROOT / ".ci/run").replace("install -q", "install")
