import numpy as np
import pandas as pd
import pytest

from clustagree_core.api import open_study
from clustagree_core.errors import InputError
from clustagree_core.read.formats.gene_lists import (
    read_descriptions,
    read_gene_list,
)
from clustagree_core.read.grids.source import Source


def source(text):
    return Source("hits.txt", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "g1\nNA\n\ng3\ng1\n",
        "Gene ID\ng1\nNA\ng3",
        "g1, NA, g3",
        "g1 NA\ng3",
        "# my genes\ng1;NA\ng3;g1",
        "['g1', 'NA', 'g3']",
        "hits = [\n    'g1',\n    'NA',\n    'g3',\n]",
        'c("g1", "NA", "g3")',
        'genes <- c("g1", "NA",\n  "g3")',
        '> genes\n [1] "g1" "NA"\n [3] "g3"',
        "[1] g1 NA g3\nLevels: g1 g3 NA",
        "1. g1\n2. NA\n3. g3",
        "My hits:\n1) g1\n2) NA\n3) g3",
        "1\tg1\n2\tNA\n3\tg3",
        "- g1\n- NA\n- g3",
        "•\tg1\n•\tNA\n•\tg3",
        '"","x"\n"1","g1"\n"2","NA"\n"3","g3"',
        "g1\t0.5\nNA\t-2\ng3\t1",
        "g1\ta kinase\nNA\tnot known\ng3\ta pump",
        '"","baseMean","pvalue","padj"\ng1,9,0,1e-9\nNA,9,0,0.049\nx,9,0,0.05\ny,0,NA,NA\ng3,1,0,0',
        "logFC\tPValue\tFDR\ng1\t1\t0\t0.01\nNA\t1\t0\t0.02\nx\t1\t0\t1\ng3\t1\t0\t0.03",
        "ID;logFC;adj.P.Val\ng1;1,5;0,01\nNA;1;<0,001\nx;1;0,5\ng3;1;1,5E-03",
    ],
)
def test_ways_to_list_genes(text):
    assert read_gene_list(source(text)).ids == ("g1", "NA", "g3")


def test_numbers_can_be_names():
    assert read_gene_list(source("7157, 672\n0012, 9")).ids == ("7157", "672", "0012", "9")


@pytest.mark.parametrize("between", ["\n", ", ", ",", " "])
def test_commas_inside_names(between):
    names = ("ARG1", "ARG5,6", "DUR1,2", "ADE5,7")
    assert read_gene_list(source(between.join(names))).ids == names


def test_the_tables_own_names_stay_whole():
    names = ("citric acid", "2,3-BPG", "P1;P2", "5'-AMP")
    assert read_gene_list(source("\n".join(names)), names).ids == names


def test_a_name_finds_its_group_or_version_and_the_rest_are_listed():
    ids = ["P1;P2", "sp|P3|ACT_HUMAN", "sp|P4|B", "ENSG00000000005.6", "Dl", "dl", "P11", "P2"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (8, 4)), ids, list("abcd"))
    wanted = ["p2", "P3", "ENSG00000000005.2", "Dl", "sp", "P9"]
    prepared = open_study(frame, genes=wanted, k=2).prepared
    assert prepared.kept.tolist() == [0, 1, 3, 4, 7]
    assert "Found 4 of the 6 listed genes. Not in the table: 'sp', 'P9'." in prepared.steps


def test_the_filter_is_told():
    genes = read_gene_list(source("gene,padj\ng1,0.01\ng2,0.5"))
    assert (genes.name, genes.notes[-1]) == (
        "hits",
        "Kept the 1 of 2 genes with 'padj' below 0.05.",
    )
    with pytest.raises(InputError, match=r"No gene in hits\.txt has 'padj' below"):
        read_gene_list(source("gene,padj\ng1,0.1\ng2,0.5"))


def test_real_files(shared_data):
    genes = read_descriptions(Source.from_path(shared_data / "yeast_genes_sgd.csv"))
    assert genes.shape == (6604, 4)
    assert genes.iloc[0].tolist() == ["Q0010", "", "Dubious", "Dubious open reading frame"]
