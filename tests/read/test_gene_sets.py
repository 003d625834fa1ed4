import numpy as np
import pandas as pd
import pytest

from clustagree_core.errors import InputError
from clustagree_core.read.gene_sets.reader import read_gene_sets
from clustagree_core.read.grids.source import Source
from tests.function.ontology import OBO, gaf


def read(*texts, name="sets.txt"):
    return read_gene_sets(*(Source(name, text.encode()) for text in texts))


@pytest.mark.parametrize(
    "text",
    [
        "s1\tna\tg1\tg2\t\r\ns2\t\tg3\r\n",
        "s1\thttp://a.org/s1\tg1\tg2\ns2\thttp://a.org/s2\tg3\n",
        "s1\tKEGG\tg1\tg2\ns2\tKEGG\tg3\n",
        "s1\t\tg1,1.0\tg2,0.5\ns2\t\tg3,1.0\n",
        "s1\ts2\nna\tna\ng1\tg3\ng2\t\n",
        "g1,s1\ng2,s1\ng3,s2",
        "s1\tg1\ns1\tg2\ns2\tg3",
        'pathway,genes\ns1,"g1, g2"\ns2,g3',
        "gs_cat\tgs_name\tgene_symbol\nH\ts1\tg1\nH\ts1\tg2\nH\ts2\tg3",
        "Probe Set ID,a,b,cluster\ng1,0.5,1.5,s1\ng2,0.1,2.5,s1\ng3,0.2,3.5,s2",
    ],
)
def test_ways_to_save_gene_sets(text):
    assert read(text).members == {"s1": ("g1", "g2"), "s2": ("g3",)}


@pytest.mark.parametrize(
    "text",
    [
        "GO:1\tDNA repair\t7\t8\nGO:2\tnucleus\t7\n",
        "DNA repair\tGO:1\t7\t8\nnucleus\tGO:2\t7\n",
        "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
        "9606\t7\tGO:1\tIEA\tinvolved_in\tDNA repair\t-\tProcess\n"
        "9606\t7\tGO:2\tIEA\tlocated_in\tnucleus\t-\tComponent\n"
        "9606\t8\tGO:1\tIDA\tinvolved_in\tDNA repair\t1|2\tProcess\n"
        "9606\t8\tGO:2\tIDA\tNOT located_in\tnucleus\t-\tComponent\n",
        "Gene stable ID\tGO term accession\tGO term name\n"
        "7\tGO:1\tDNA repair\n7\tGO:2\tnucleus\n8\tGO:1\tDNA repair\n9\t\t\n",
        "GO domain,GO term definition,GO term name,GO term accession,Gene stable ID\n"
        "process,Mending what is broken,DNA repair,GO:1,7\n"
        "process,Mending what is broken,DNA repair,GO:1,8\n"
        "component,Where the chromosomes are,nucleus,GO:2,7\n",
        "ensembl_gene_id,go_id,name_1006\n7,GO:1,DNA repair\n7,GO:2,nucleus\n8,GO:1,DNA repair",
    ],
)
def test_terms_keep_their_names(text):
    assert read(text).members == {"DNA repair (GO:1)": ("7", "8"), "nucleus (GO:2)": ("7",)}


def test_commas():
    assert read("s\tna\tARG5,6\tDUR1,2\n").members == {"s": ("ARG5,6", "DUR1,2")}
    assert read("g1\tGO:1, GO:2\ng2\tGO:1\n").members == {"GO:1": ("g1", "g2"), "GO:2": ("g1",)}


def test_other_columns_of_gene_names_are_aliases():
    sets = read("Gene stable ID,Gene name,GO term name\nE1,,x y\nE2,TP53,x y\n")
    assert (sets.members, sets.aliases) == ({"x y": ("E1", "E2")}, {"TP53": "E2"})


def test_gaf_with_and_without_its_ontology():
    text = gaf(
        ("S1", "A", "involved_in", "GO:3", "a1|shared|B|S4"),
        ("S2", "A", "involved_in", "GO:33", ""),
        ("S3", "B", "involved_in", "GO:2", "shared"),
        ("S4", "C", "NOT|involved_in", "GO:3", ""),
    )
    sets = read(text)
    assert sets.members == {"GO:3": ("A",), "GO:33": ("A",), "GO:2": ("B",)}
    assert sets.aliases == {"S1": "A", "S2": "A", "a1": "A", "S3": "B", "S4": "C"}
    assert "skipping 1 line marked NOT" in sets.notes[0]
    assert read(OBO, text.partition("\n")[2]).members == {
        "mismatch repair (GO:3)": ("A",),
        "DNA repair (GO:2)": ("A", "B"),
        "biological_process (GO:1)": ("A", "B"),
    }
    with pytest.raises(InputError, match="together with"):
        read(OBO)
    with pytest.raises(InputError, match="line 6 has 2 of"):
        read(text + "SGD\tS5")


@pytest.mark.parametrize("corner", ["gene", "", "Probe Set ID", "x", None])
@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("counts", [True, False])
@pytest.mark.parametrize(("width", "described"), [(1, False), (2, False), (6, False), (6, True)])
def test_an_expression_table_is_refused(corner, separator, counts, width, described):
    values = np.random.default_rng(0).lognormal(6, 1, (80, width)).round(2)
    frame = pd.DataFrame(values.astype(int) if counts else values).add_prefix("s")
    frame.index = pd.Index([f"g{i}" for i in range(80)], name=corner)
    if described:
        frame.insert(0, "about", frame.index.str.upper())
    with pytest.raises(InputError, match="has no gene sets"):
        read(frame.to_csv(sep=separator, header=corner is not None))


def test_a_real_file(shared_data):
    sets = read_gene_sets(Source.from_path(shared_data / "yeast_go_slim.gmt")).members
    assert len(sets) == 681
    assert sets["6-phosphofructokinase complex (GO:0005945)"] == ("YGR240C", "YMR205C")
