"""The items as points. These pictures need clusters, but no runs."""

import streamlit as st

from clustagree_core._support.arrays import Mask
from clustagree_core.interpret import pictures
from clustagree_core.interpret.members import ambiguous_among
from clustagree_core.methods.base import MethodChoice
from clustagree_core.methods.divisive import DIVISIVE, MAX_ITEMS
from clustagree_core.methods.spectral import SPECTRAL
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures import graphs
from pages.shared import waiting
from pages.shared.steps import clustered
from pages.shared.widgets import chart, remembered, switch


def show_pictures(study: Study, analysis: Analysis | None) -> None:
    if not clustered(study):
        return
    views = {
        "PCA": _show_projection,
        "Neighbour graph": _show_network,
        "Second eigenvector": _show_eigenvector,
        "Modularity": _show_modularity,
    }
    marked = analysis if study.prepared.items == "samples" else None
    views[switch("picture", views)](
        study, ambiguous_among(marked, study.prepared) if marked else None
    )


def _show_projection(study: Study, ambiguous: Mask | None) -> None:
    items, ids = study.prepared.items, study.prepared.ids
    projection = _computed("projection", pictures.projection(study))
    st.markdown(
        f"**This view shows {projection.share:.0%} of the variation.** Each point is one of "
        f"the {items}, seen from the two directions in which they differ most (principal "
        "components). Clusters that overlap here may be apart in other directions."
    )
    chart(
        graphs.projection_figure(projection, _colouring(study, "colour"), ids, ambiguous),
        "projection",
    )
    _note_subset(study, projection)


def _show_network(study: Study, ambiguous: Mask | None) -> None:
    items, ids = study.prepared.items, study.prepared.ids
    choice = pictures.chosen_or_default(study, SPECTRAL, DIVISIVE)
    network = _computed("network", pictures.network(study, choice))
    st.markdown(
        "**A real group is a tight knot with few lines leading out.** "
        f"Lines join {items} with similar profiles, and pull them together. "
        f"{_settings_of(choice, items)}"
    )
    clusterings = _clusterings(study)
    classes = (at for at, clustering in enumerate(clusterings) if clustering.outside)
    defaults = {"colour": 0, "second colour": next(classes, len(clusterings) - 1)}
    columns = st.columns(min(2, len(clusterings)))
    for column, (key, default) in zip(columns, defaults.items(), strict=False):
        with column:
            chart(
                graphs.network_figure(network, _colouring(study, key, default), ids, ambiguous),
                f"network {key}",
            )
    if len(network.items) < len(ids):
        st.caption(f"This is the graph of a random {len(network.items):,} of {len(ids):,} {items}.")


def _show_eigenvector(study: Study, ambiguous: Mask | None) -> None:
    items, ids = study.prepared.items, study.prepared.ids
    choice = pictures.chosen_or_default(study, SPECTRAL)
    vector = _computed("eigenvector", pictures.eigenvector(study, choice))
    if vector.n_pieces > 1:
        st.info(
            f"The graph falls into {vector.n_pieces:,} pieces with no line between them, which is "
            "the clearest split of all. This is the largest piece."
        )
    st.markdown(
        "**A jump is a natural border between groups; an even slope is a continuum.** The "
        f"{items} are lined up from one side of the neighbour graph to the other. "
        f"{_settings_of(choice, items)}"
    )
    chart(
        graphs.eigenvector_figure(vector, _colouring(study, "colour"), ids, ambiguous),
        "eigenvector",
    )
    _note_subset(study, vector)


def _show_modularity(study: Study, _: Mask | None) -> None:
    items, ids = study.prepared.items, study.prepared.ids
    if len(ids) > MAX_ITEMS:
        st.info(
            f"This curve comes from divisive clustering, which takes at most {MAX_ITEMS} {items}, "
            f"and there are {len(ids):,}. Keep fewer on the Upload page to see it."
        )
        return
    choice = pictures.chosen_or_default(study, DIVISIVE)
    st.markdown(
        "As the neighbour graph is cut into more clusters, modularity says how many more of its "
        "lines stay inside them than chance would leave. Divisive clustering takes the peak; a "
        f"flat top means no clear number. {_settings_of(choice, items)}"
    )
    curve = _computed("modularity", pictures.modularity(study, choice))
    st.markdown(f"**The peak is at {curve.best} clusters.**")
    chart(graphs.modularity_figure(curve), "modularity")


def _computed[Picture](kind: str, work: pictures.Work[Picture]) -> Picture:
    picture = waiting.computed(kind, work.key, work, work.seconds, "Draw it")
    if picture is None:
        st.stop()
    return picture


def _clusterings(study: Study) -> list[Clustering]:
    return [study.reference, *study.compared[0].values()]


def _colouring(study: Study, key: str, default: int = 0) -> Clustering:
    clusterings = _clusterings(study)
    position: int = remembered(
        st.selectbox,
        "Colour by",
        key=key,
        options=range(len(clusterings)),
        index=default,
        format_func=[clustering.title for clustering in clusterings].__getitem__,
        width=320,
    )
    return clusterings[position]


def _settings_of(choice: MethodChoice, items: str) -> str:
    if choice.changed:
        return f"The graph is that of {choice.title}."
    return f"Each of the {items} is joined to its {choice.options['neighbors']} nearest."


def _note_subset(study: Study, points: pictures.Points) -> None:
    if len(points.items) < (total := len(study.prepared.ids)):
        st.caption(f"{len(points.items):,} of the {total:,} {study.prepared.items} are drawn.")
