import pytest

from clustagree_core.errors import InputError
from clustagree_core.read.formats.gene_lists import (
    read_descriptions,
    read_gene_list,
    read_gene_sets,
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


def test_the_filter_is_told():
    genes = read_gene_list(source("gene,padj\ng1,0.01\ng2,0.5"))
    assert (genes.name, genes.notes[-1]) == (
        "hits",
        "Kept the 1 of 2 genes with 'padj' below 0.05.",
    )
    with pytest.raises(InputError, match=r"No gene in hits\.txt has 'padj' below"):
        read_gene_list(source("gene,padj\ng1,0.1\ng2,0.5"))


@pytest.mark.parametrize(
    "text",
    [
        "s1\tna\tg1\tg2\t\r\ns2\t\tg3\r\n",
        "g1,s1\ng2,s1\ng3,s2",
        "s1\tg1\ns1\tg2\ns2\tg3",
        'pathway,genes\ns1,"g1, g2"\ns2,g3',
        "gs_cat\tgs_name\tgene_symbol\nH\ts1\tg1\nH\ts1\tg2\nH\ts2\tg3",
    ],
)
def test_ways_to_save_gene_sets(text):
    assert read_gene_sets(source(text)) == {"s1": ("g1", "g2"), "s2": ("g3",)}


def test_real_files(shared_data):
    sets = read_gene_sets(Source.from_path(shared_data / "yeast_go_slim.gmt"))
    assert len(sets) == 681
    assert sets["6-phosphofructokinase complex (GO:0005945)"] == ("YGR240C", "YMR205C")
    genes = read_descriptions(Source.from_path(shared_data / "yeast_genes_sgd.csv"))
    assert genes.shape == (6604, 4)
    assert genes.iloc[0].tolist() == ["Q0010", "", "Dubious", "Dubious open reading frame"]
