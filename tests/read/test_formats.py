"""The files of particular programs, and columns of numbers that are not samples."""

import numpy as np
import pandas as pd
import pytest

from clustagree_core.errors import InputError
from clustagree_core.read.formats.labels import labels_for, read_labels
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout
from clustagree_core.read.table_reader import read_table, table_from_frame


def source(text):
    """In `text` a bar is a tab."""
    return Source("t", text.replace("|", "\t").encode())


def read(text, **layout):
    return read_table(source(text), Layout(**layout))


FORMATS = {
    "GCT 1.2": "#1.2\n2|2\nName|Description|a|b\ng1|7|1|2\ng2|8|3|4",
    "GCT 1.3": "#1.3\n2|2|1|1\nid|n|a|b\ndose|na|5|-666\ng1|7|1|2\ng2|8|3|4",
    "RES": "Description|Accession|a||b\n|x||y\n2\nd|g1|1|A|2|P\ne|g2|3|M|4|P",
    "PCL": "UID|NAME|GWEIGHT|GORDER|a|b\nEWEIGHT||||1|1\ng1|x|1|2|1|2\ng2|y|1|1|3|4",
    "CDT": "GID|UID|NAME|GWEIGHT|a|b\nAID||||ARRY0X|ARRY1X\nEWEIGHT||||1|1\n"
    "GENE1X|g1|x|1|1|2\nGENE0X|g2|y|1|3|4",
    "featureCounts": '# Program:featureCounts; Command:"x" "-a"\n'
    "Geneid|Chr|Start|End|Strand|Length|a|b\ng1|1;1|5;9|7;12|+;+|7|1|2\ng2|2|5|9|-|5|3|4",
    "GEO series matrix": '!Series_summary|"A 5" screen, called "big""\n\n'
    '!Sample_geo_accession|"a"|"b"\n!Sample_characteristics_ch1|"age: 3"|"sex: F"\n'
    '!Sample_characteristics_ch1|"sex: M"|""\n!series_matrix_table_begin\n'
    '"ID_REF"|"a"|"b"\n"g1"|1|2\n"g2"|3|4\n!series_matrix_table_end',
    "GEO SOFT": "^DATASET = GDS1\n#a = x\n!dataset_table_begin\nID_REF|IDENTIFIER|a|b\n"
    "g1|x|1|2\ng2|y|3|4\n!dataset_table_end",
    "HTSeq counts": "|a|b\ng1|1|2\ng2|3|4\n__no_feature|9|9",
}


@pytest.mark.parametrize(("name", "text"), FORMATS.items(), ids=FORMATS)
def test_formats(name, text):
    table = read(text)
    assert (table.format, table.ids, table.columns) == (name, ("g1", "g2"), ("a", "b"))
    assert table.values.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("GCT 1.3", {"dose": ["5", ""]}),
        ("RES", {"description": ["x", "y"]}),
        ("GEO series matrix", {"age": ["3", ""], "sex": ["M", "F"]}),
    ],
)
def test_descriptions_of_samples(name, facts):
    assert read(FORMATS[name]).column_annotations.to_dict("list") == facts


@pytest.mark.parametrize("name", ["GCT 1.2", "RES", "GEO series matrix"])
def test_a_file_that_was_cut_short_is_pointed_out(name):
    assert "cut short" in " ".join(read(FORMATS[name].rpartition("\n")[0]).notes)


@pytest.mark.parametrize(
    ("program", "text"),
    [
        ("STAR", "N_unmapped|9|9|9\nN_noFeature|1|5|2\ng1|7|3|4\ng2|8|0|8"),
        ("salmon", "Name|Length|EffectiveLength|TPM|NumReads\ng1|90|80.5|0.1|7\ng2|9|8|1|8"),
        ("kallisto", "target_id|length|eff_length|est_counts|tpm\ng1|9|8|7|0.5\ng2|9|8|8|1"),
        ("RSEM", "gene_id|transcript_id(s)|length|expected_count|TPM\ng1|t|9|7|1\ng2|u|9|8|2"),
    ],
)
def test_the_measures_of_one_sample_are_not_samples(program, text):
    table = read(text)
    assert (table.ids, table.values.tolist()) == (("g1", "g2"), [[7], [8]])
    assert f"{program}'s table for one sample" in table.doubt


def with_columns(headings):
    rows = (f"g{i}|" + "|".join([str(i)] * len(headings.split("|"))) for i in range(5))
    return read("\n".join([f"gene|{headings}", *rows]))


@pytest.mark.parametrize(
    "others",
    [
        "Length|Start|End|chromosome_name",
        "EntrezID|tax_id|gene_length|Chr",
        "baseMean|log2FoldChange|lfcSE|stat|pvalue|padj",
        "logFC|AveExpr|t|P.Value|adj.P.Val|B",
        "logFC|logCPM|F|PValue|FDR",
        "Cluster number|kmeans_7|module",
        "Total|mean_wt|wt1_sd|p-value (wt vs ko)",
    ],
)
def test_numbers_that_describe_genes(others):
    table = with_columns(f"wt1|wt2|ko1|ko2|{others}")
    assert (table.columns, table.doubt) == (("wt1", "wt2", "ko1", "ko2"), "")
    assert list(table.row_annotations) == others.split("|")


@pytest.mark.parametrize(
    "samples",
    [
        "start|mid|end",
        "pos|neg|wild_type|S phase|control group",
        "A|B|C|D|E|F|T",
        "YPD|SD|total_RNA|0 min",
        "cluster1|cluster2|cluster3",
        "logFC_2h|logFC_4h|logFC_8h",
        "a_TPM|b_TPM|c_TPM",
    ],
)
def test_samples_with_suspicious_names(samples):
    table = with_columns(samples)
    assert (table.columns, table.doubt) == (tuple(samples.split("|")), "")


def test_the_name_can_follow_the_position():
    table = read("Chr|Start|End|Gene|a|b\n1|10|20|A|1|2\n2|30|40|B|3|4\nX|50|60|C|5|6")
    assert (table.ids, table.columns) == (("A", "B", "C"), ("a", "b"))


def test_means_and_fold_changes_are_the_data_when_there_is_no_other():
    assert with_columns("mean_0h|sd_0h|mean_2h|sd_2h").columns == ("mean_0h", "mean_2h")
    assert with_columns("logFC_a|FDR_a|logFC_b|FDR_b").columns == ("logFC_a", "logFC_b")
    with pytest.raises(InputError, match="holds statistics such as 'baseMean'"):
        with_columns("baseMean|log2FoldChange|padj")


def test_columns_are_also_judged_by_their_values():
    rng = np.random.default_rng(0)
    logs = pd.DataFrame(rng.normal(size=(60, 3)), columns=["a", "b", "c"]).assign(t0=0)
    assert table_from_frame(logs.assign(k7=np.arange(60) % 7)).columns == ("a", "b", "c", "t0")
    mixed = logs.assign(bp=rng.integers(200, 9000, 60))
    assert table_from_frame(mixed).columns == ("a", "b", "c", "t0")
    assert table_from_frame(mixed, Layout(columns=("a", "bp"))).columns == ("a", "bp")


@pytest.mark.parametrize("headings", ["a_count|b_count|a_FPKM|b_FPKM", "a|b|norm.a|norm.b"])
def test_several_measures_of_each_sample_need_a_choice(headings):
    assert "Choose the measure" in with_columns(headings).doubt


def test_names_that_became_dates_are_pointed_out():
    ids = ("1-Mar", "1-Mar", "Sep-02", "01.03.2024", "2.31E+19", "Oct-4", "2310009E13", "MARCH1")
    table = read("gene|a\n" + "".join(f"{name}|1\n" for name in ids))
    assert table.ids == ids
    assert "turned 5 gene names into dates" in " ".join(table.notes)


def test_transposing():
    text = "sample|class|age|0012|g2|g2\ns1|ALL|7|1|2|3\ns2|AML|9|4|NA|6\ns3|AML|9|7|8|9"
    table = read(text, transpose=True, columns=("s1", "s3"))
    assert (table.ids, table.values.tolist()) == (("0012", "g2", "g2"), [[1, 7], [2, 8], [3, 9]])
    assert table.column_annotations.to_dict("list") == {"class": ["ALL", "AML"], "age": ["7", "9"]}
    assert read(text, transpose=True, id_column="class").columns == ("ALL", "AML", "AML (2)")
    frame = pd.DataFrame([[1.125, 200], [3, 4]], index=["s1", "s2"], columns=["g1", "g2"])
    assert table_from_frame(frame, Layout(transpose=True)).values.tolist() == [[1.125, 3], [200, 4]]


@pytest.mark.parametrize("corner", ["sample", "patient", "Subject ID", "cell_line"])
@pytest.mark.parametrize("genes", ["7157|1956|672|4609", "7157|1956|672|MYC"])
def test_entrez_numbers_head_a_table_with_samples_in_rows(corner, genes):
    table = read(f"{corner}|{genes}\nA|1|2|3|4\nB|5|6|7|8", transpose=True)
    assert (table.ids, table.columns) == (tuple(genes.split("|")), ("A", "B"))
    assert table.values.tolist() == [[1, 5], [2, 6], [3, 7], [4, 8]]


@pytest.mark.parametrize("genes", ["NA|7157|NA|MYC", "NA|7157|NA|NA"])
def test_genes_without_a_symbol_do_not_hide_the_headings(genes):
    table = read(f"sample|{genes}\nA|1|2|3|4\nB|5|6|7|8", transpose=True)
    assert (table.ids, table.columns) == (tuple(genes.split("|")), ("A", "B"))


@pytest.mark.parametrize("line", ["1 1 0", "2 2 1", "AML AML ALL", "1\t1\t0\t\t"])
def test_cls_labels_go_by_position(line):
    labelling = read_labels(source(f"3 2 1\n# ALL AML\n{line}\n"))
    assert labels_for(labelling, ["x", "y", "z"]) == ("AML", "AML", "ALL")
    with pytest.raises(InputError, match="has 3 labels for 2 items"):
        labels_for(labelling, ["x", "y"])


@pytest.mark.parametrize(
    ("text", "message"),
    [("3 2 1\n# a b\n0 1", "announces 3 samples"), ("#numeric\n#age\n1 2.5", "continuous")],
)
def test_unusable_cls(text, message):
    with pytest.raises(InputError, match=message):
        read_labels(source(text))


@pytest.mark.parametrize(
    ("file", "shape", "first_id", "first_value"),
    [
        ("GSE19161_series_matrix.txt.gz", (658, 61), "121_at", 10.03559303),
        ("all_aml_train.gct", (7129, 38), "AFFX-BioB-5_at", -214),
        ("all_aml_train.res", (7129, 38), "AFFX-BioB-5_at", -214),
        ("spellman.cdt", (97, 60), "YKR091W", 0.10),
        ("featureCounts_yeast_counts_all_chr.txt", (7127, 6), "YDL248W", 52),
    ],
)
def test_real_files(shared_data, file, shape, first_id, first_value):
    table = read_table(Source.from_path(shared_data / "formats" / file))
    assert (table.values.shape, table.ids[0], table.values[0, 0]) == (shape, first_id, first_value)
    assert not table.doubt


def test_real_files_that_are_more_than_a_table(shared_data):
    def opened(name):
        return Source.from_path(shared_data / "formats" / name)

    l1000 = read_table(opened("l1000_v1.3.gct"))
    shapes = l1000.values.shape, l1000.row_annotations.shape, l1000.column_annotations.shape
    assert shapes == ((978, 377), (978, 11), (377, 35))
    assert read_labels(opened("all_aml_train.cls")).labels == ("ALL",) * 27 + ("AML",) * 11
    for name, message in [
        ("GSE52778_series_matrix.txt", "supplementary"),
        ("all_aml_train.cls", "CLS"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(opened(name))

    assert "different kinds" in read_table(opened("spospread.txt")).doubt
    ratios = tuple(f"t{time} g/r ratio" for time in (0, 0.5, 2, 5, 7, 9, 11.5))
    picked = read_table(opened("spospread.txt"), Layout(columns=ratios))
    assert (picked.values[0].tolist(), picked.doubt) == (
        [0.82, 0.65, 0.36, 0.94, 1.56, 1.75, 2.02],
        "",
    )
    assert (picked.row_annotations["Temporal Class"] != "").sum() == 477
