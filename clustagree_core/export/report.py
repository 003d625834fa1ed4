"""One HTML file with the whole result, which opens offline."""

from dataclasses import dataclass, field
from importlib.resources import files

import jinja2
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from clustagree_core.export.command import repeat_command
from clustagree_core.export.paragraph import CITATION, methods_paragraph
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.interpret.screen import Screen
from clustagree_core.interpret.subtypes.markers import has_markers
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.quality import MAX_SAMPLES, sample_quality
from clustagree_core.present import (
    batches,
    clusters,
    conditions,
    differences,
    markers,
    overviews,
    sentences,
)
from clustagree_core.present.enrichment import HIT_RATE_LEGEND, describe_functions
from clustagree_core.present.figures.catalogue import Plate, figures_of
from clustagree_core.present.figures.samples import block_components
from clustagree_core.present.figures.style import toolbar
from clustagree_core.present.headings import with_headings
from clustagree_core.present.robust_clusters import robust_sentence
from clustagree_core.present.separation import separation_sentence
from clustagree_core.present.tables import (
    comparison_table,
    cross_table,
    item_table,
    written_stability,
    written_verdicts,
)

MAX_ROWS = 300

Plates = dict[str, Plate]


@dataclass
class Section:
    """Blocks are (kind, content, caption), in the order in which they are shown."""

    title: str
    blocks: list[tuple[str, object, str]] = field(default_factory=list)

    def say(self, *told: str) -> None:
        self.blocks += [("text", sentence, "") for sentence in told if sentence]

    def itemise(self, told: list[str]) -> None:
        self.blocks.append(("list", told, ""))

    def show(self, plates: Plates, *names: str) -> None:
        """Those of them that this analysis has."""
        for name in filter(plates.__contains__, names):
            self.draw(name, plates[name].draw(), plates[name].caption())

    def draw(self, name: str, figure: go.Figure, legend: str) -> None:
        # Plotly's JSON escapes <, > and /, so it cannot end the script element that holds it.
        self.blocks.append(("figure", (Markup(figure.to_json()), toolbar(name)), legend))

    def tabulate(self, table: pd.DataFrame, caption: str, total: int = 0) -> None:
        if (total := total or len(table)) > MAX_ROWS:
            caption += f" The first {MAX_ROWS} of {total:,}; the CSV files have them all."
        if total:
            shown = with_headings(table.head(MAX_ROWS))
            html = shown.to_html(index=False, border=0, na_rep="", float_format="{:.3g}".format)
            self.blocks.append(("table", Markup(html), caption))


def to_report(analysis: Analysis) -> bytes:
    template = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    plates = figures_of(analysis)
    sections = (
        _clusters(analysis, plates),
        _markers(analysis, plates),
        _functions(analysis, plates),
        _batches(analysis),
        _conditions(analysis),
        _agreement(analysis, plates),
        _differences(analysis, plates),
        _flagged(analysis),
    )
    page = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        analysis=analysis,
        sentences=sentences,
        batches=batches.batch_sentence(analysis),
        separation=separation_sentence(analysis),
        trust=clusters.clusters_sentence(analysis),
        sections=[section for section in sections if section.blocks],
        paragraph=methods_paragraph(analysis),
        citation=CITATION,
        command=repeat_command(analysis),
        plotly=Markup(get_plotlyjs()),
    )
    return page.encode()


def _agreement(analysis: Analysis, plates: Plates) -> Section:
    section = Section("Agreement")
    section.blocks.append(("verdicts", None, ""))
    section.show(plates, *(name for name in plates if name.startswith("agreement")))
    table = written_verdicts(comparison_table(analysis), analysis.settings.alpha)
    section.tabulate(table, " ".join(sentences.number_notes(analysis)))
    return section


def _clusters(analysis: Analysis, plates: Plates) -> Section:
    section = Section("Clusters")
    section.say(f"{sentences.status_sentence(analysis)} {sentences.promise_sentence(analysis)}")
    section.tabulate(clusters.cluster_table(analysis), clusters.cluster_table_legend(analysis))
    section.show(plates, "heatmap", "profiles", "local_agreement", "consensus")
    section.say(overviews.highlight_sentence(analysis))
    return section


def _markers(analysis: Analysis, plates: Plates) -> Section:
    section = Section("Markers")
    if has_markers(analysis):
        section.say(markers.markers_sentence(analysis))
        if len(leading := markers.leading_markers(analysis)):
            section.show(plates, "markers")
            section.tabulate(
                leading, f"The leading markers; markers.csv has all. {markers.TABLE_LEGEND}"
            )
        section.say(markers.enrichment_sentence(analysis))
        section.show(plates, "enrichment")
        section.tabulate(markers.enriched_sets(analysis).iloc[:, :-1], markers.ENRICHMENT_LEGEND)
    return section


def _batches(analysis: Analysis) -> Section:
    section = Section("Sample sheet")
    section.say(batches.sheet_sentence(analysis))
    section.tabulate(batches.association_table(analysis), batches.LEGEND)
    if analysis.inputs.blocks and len(analysis.inputs.design.included()) <= MAX_SAMPLES:
        quality = sample_quality(analysis.inputs, analysis.settings)
        if quality.adjusted is not None:
            block = next(iter(quality.blocks))
            legend = f"The samples with and without the blocks, coloured by {block}."
            section.draw("blocks", block_components(quality, block), legend)
    return section


def _conditions(analysis: Analysis) -> Section:
    section = Section("Conditions")
    if told := conditions.conditions_sentence(analysis):
        section.say(told)
        section.tabulate(
            conditions.differing_genes(analysis), conditions.conditions_legend(analysis)
        )
    return section


def _differences(analysis: Analysis, plates: Plates) -> Section:
    section = Section("Where the clusterings differ")
    for number, (name, clustering) in enumerate(analysis.compared.items(), start=1):
        section.blocks.append(("heading", clustering.title, ""))
        section.itemise(differences.split_sentences(analysis, name))
        section.show(plates, f"flows_{number}")
        caption = f"Rows are the reference's clusters, and columns those of {clustering.title}."
        section.tabulate(cross_table(analysis, name).iloc[:, :31], caption)
    if analysis.compared:
        section.blocks.append(("heading", "Robust clusters", ""))
        section.say(robust_sentence(analysis))
    return section


def _flagged(analysis: Analysis) -> Section:
    items = analysis.prepared.items
    section = Section(f"Flagged {items}")
    section.say(sentences.ambiguous_sentence(analysis))
    for names in analysis.on_equal_items():
        section.itemise(
            [f"{analysis.compared[n].title}: {sentences.flag_sentence(analysis, n)}" for n in names]
        )
        section.say(sentences.noise_flag_sentence(analysis, names[0]))
    flagged = {item for name in analysis.compared for item in Screen(fails=name).select(analysis)}
    ranked = Screen().select(analysis)
    ranked = ranked[[item in flagged for item in ranked]]
    meanings = " ".join(
        f"{w.capitalize()}: {m}." for w, m in sentences.status_meanings(items).items()
    )
    caption = f"The {items} that any comparison flags, most doubtful first. {meanings}"
    section.tabulate(
        written_stability(item_table(analysis, ranked[:MAX_ROWS])), caption, len(ranked)
    )
    return section


def _functions(analysis: Analysis, plates: Plates) -> Section:
    section = Section("Function")
    if functions := find_functions(analysis):
        section.say(*describe_functions(analysis, functions).results)
        section.show(plates, "enrichment")
        section.tabulate(functions.significant.iloc[:, :-1], "Enriched gene sets.")
        section.tabulate(
            functions.suggestions,
            f"Hypotheses for core genes with no known function. {HIT_RATE_LEGEND}",
        )
    return section
