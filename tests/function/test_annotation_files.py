import shlex

import pandas as pd

from clustagree_core.api import assess
from clustagree_core.cli import main
from clustagree_core.export.command import repeat_command
from clustagree_core.interpret.enrichment.functions import find_functions
from tests.function.ontology import OBO, gaf
from tests.function.planted import genes, table

OPTIONS = shlex.split("--k 3 --runs 20 --scale log --workers 1 --brief --out out")


def test_a_gene_counts_once_under_any_of_its_names_and_is_saved_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(ids=("ID0", "SYM0", *genes(2, 60))).to_csv("t.csv")
    rows = [(f"ID{i}", f"SYM{i}", "", "GO:3", f"g{i}") for i in range(20)]
    (tmp_path / "a.gaf").write_text(gaf(*rows))
    (tmp_path / "go.obo").write_text(OBO)
    assert main(["assess", "t.csv", "--gene-sets=a.gaf", "--gene-sets=go.obo", *OPTIONS]) == 0
    written = pd.read_csv("out/enrichment.csv").set_index("set")
    counts = written.loc["DNA repair (GO:2)", ["overlap", "set_size", "background_size"]]
    assert counts.tolist() == [19, 19, 59]
    assert written.loc["biological_process (GO:1)", "kind"] == "placeholder"
    saved = assess("out/analysis.clustagree")
    assert find_functions(saved).enrichment["overlap"].tolist() == [19] * 3
    assert "--gene-sets=a.gaf --gene-sets=go.obo" in repeat_command(saved)


def test_the_terminal_says_that_no_id_matches(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table().to_csv("t.csv")
    (tmp_path / "s.gmt").write_text("s\tna\tTP53\tMYC\n")
    assert main(["assess", "t.csv", "--gene-sets", "s.gmt", *OPTIONS]) == 0
    assert "such as 'TP53', 'MYC' where the table has 'g0', 'g1'" in capsys.readouterr().out
