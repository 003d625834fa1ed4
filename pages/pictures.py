from typing import TypeVar

import streamlit as st

from clustagree_core.interpret import pictures
from clustagree_core.methods.base import MethodChoice
from clustagree_core.methods.divisive import DIVISIVE, MAX_ITEMS
from clustagree_core.methods.spectral import SPECTRAL
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.present.figures import graphs
from pages.shared import waiting
from pages.shared.navigation import enter_page, next_step
from pages.shared.steps import clustered, require_study
from pages.shared.widgets import chart

Picture = TypeVar("Picture")

enter_page()
st.title("Pictures")
study = require_study()
if not clustered(study):
    st.stop()
items, ids = study.prepared.items, study.prepared.ids
clusterings = [study.reference, *study.compared[0].values()]


def computed(kind: str, work: pictures.Work[Picture]) -> Picture:
    picture = waiting.computed(kind, work.key, work, work.seconds, "Draw it")
    if picture is None:
        st.stop()
    return picture


def colouring(key: str, default: int = 0) -> Clustering:
    position = st.selectbox(
        "Colour by",
        range(len(clusterings)),
        index=default,
        format_func=[clustering.title for clustering in clusterings].__getitem__,
        key=key,
        width=320,
    )
    return clusterings[position]


def settings_of(choice: MethodChoice) -> str:
    if choice.changed:
        return f"The graph is that of {choice.title}."
    return f"Each of the {items} is joined to its {choice.options['neighbors']} nearest."


def note_subset(points: pictures.Points) -> None:
    if len(points.items) < len(ids):
        st.caption(f"{len(points.items):,} of the {len(ids):,} {items} are drawn.")


def show_projection() -> None:
    projection = computed("projection", pictures.projection(study))
    st.markdown(
        f"**This view shows {projection.share:.0%} of the variation.** Each point is one of "
        f"the {items}, seen from the two directions in which they differ most (principal "
        "components). Clusters that overlap here may be apart in other directions."
    )
    chart(graphs.projection_figure(projection, colouring("colour"), ids), "projection")
    note_subset(projection)


def show_network() -> None:
    choice = pictures.chosen_or_default(study, SPECTRAL, DIVISIVE)
    network = computed("network", pictures.network(study, choice))
    st.markdown(
        "**A real group is a tight knot with few lines leading out.** "
        f"Lines join {items} with similar profiles, and pull them together. {settings_of(choice)}"
    )
    classes = (at for at, clustering in enumerate(clusterings) if clustering.outside)
    defaults = {"colour": 0, "second colour": next(classes, len(clusterings) - 1)}
    columns = st.columns(min(2, len(clusterings)))
    for column, (key, default) in zip(columns, defaults.items(), strict=False):
        with column:
            chart(graphs.network_figure(network, colouring(key, default), ids), f"network {key}")
    if len(network.items) < len(ids):
        st.caption(f"This is the graph of a random {len(network.items):,} of {len(ids):,} {items}.")


def show_eigenvector() -> None:
    choice = pictures.chosen_or_default(study, SPECTRAL)
    vector = computed("eigenvector", pictures.eigenvector(study, choice))
    if vector.n_pieces > 1:
        st.info(
            f"The graph falls into {vector.n_pieces:,} pieces with no line between them, which is "
            "the clearest split of all. This is the largest piece."
        )
    st.markdown(
        "**A jump is a natural border between groups; an even slope is a continuum.** The "
        f"{items} are lined up from one side of the neighbour graph to the other. "
        f"{settings_of(choice)}"
    )
    chart(graphs.eigenvector_figure(vector, colouring("colour"), ids), "eigenvector")
    note_subset(vector)


def show_modularity() -> None:
    if len(ids) > MAX_ITEMS:
        st.info(
            f"This curve comes from divisive clustering, which takes at most {MAX_ITEMS} {items}, "
            f"and there are {len(ids):,}. Keep fewer on the Data page to see it."
        )
        return
    choice = pictures.chosen_or_default(study, DIVISIVE)
    st.markdown(
        "As the neighbour graph is cut into more clusters, modularity says how many more of its "
        "lines stay inside them than chance would leave. Divisive clustering takes the peak; a "
        f"flat top means no clear number. {settings_of(choice)}"
    )
    curve = computed("modularity", pictures.modularity(study, choice))
    st.markdown(f"**The peak is at {curve.best} clusters.**")
    chart(graphs.modularity_figure(curve), "modularity")


VIEWS = {
    "PCA": show_projection,
    "Neighbour graph": show_network,
    "Second eigenvector": show_eigenvector,
    "Modularity": show_modularity,
}
view = st.segmented_control(
    "Picture",
    list(VIEWS),
    default="PCA",
    required=True,
    key="picture",
    label_visibility="collapsed",
)
VIEWS[view or "PCA"]()
next_step("robustness", "See whether the verdict holds")
