"""A tiny Gene Ontology, and annotation files for it."""

OBO = """format-version: 1.2

[Term]
id: GO:1
name: biological_process

[Term]
id: GO:2
name: DNA repair
is_a: GO:1 ! biological_process

[Term]
id: GO:3
name: mismatch repair
alt_id: GO:33
relationship: part_of GO:2 ! DNA repair
relationship: regulates GO:4 ! growth

[Term]
id: GO:4
name: growth

[Typedef]
id: part_of
name: part of
is_a: overlaps
"""


def gaf(*annotations):
    """From each one's id, symbol, qualifier, term and synonyms."""
    line = "DB\t{}\t{}\t{}\t{}\tPMID:1\tIDA\t\tP\tx\t{}\tprotein\ttaxon:1\t20200101\tDB\t\t\n"
    return "!gaf-version: 2.2\n" + "".join(line.format(*each) for each in annotations)
