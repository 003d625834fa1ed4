"""The controls for choosing methods and outside labels, driven by the table of methods."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from clustagree_core.methods import METHODS, MethodSpec, as_text, parse_method
from clustagree_core.methods.base import Parameter
from clustagree_core.pipeline.clustering import USUALLY_UNASSIGNED
from clustagree_core.pipeline.study import Study
from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Labelling
from pages.shared import session
from pages.shared.widgets import bound, setting, upload


def title_of(method: MethodSpec) -> str:
    return parse_method(method).title


def reference_control(study: Study) -> None:
    bound(
        st.selectbox,
        "Reference method",
        key="reference",
        value=study.reference_choice.method.name,
        apply=lambda name: session.workspace().change(reference=name),
        options=list(dict.fromkeys([*METHODS, study.reference_choice.method.name])),
        format_func=title_of,
        help="The method whose clusters you would report. The runs show how far they move.",
    )
    st.caption(study.reference_choice.method.summary)


def k_control(study: Study, **options: Any) -> None:
    setting(study, "k", clearable=False, **options)


def summaries(study: Study) -> dict[str, str]:
    """What each method in use does, by its title."""
    methods = [parse_method(m).method for m in (study.settings.reference, *study.compared_methods)]
    return {method.title: method.summary for method in methods if not method.own}


def compared_control(study: Study) -> None:
    chosen = list(dict.fromkeys(map(as_text, study.compared_methods)))
    bound(
        st.multiselect,
        "Methods to compare with it",
        key="compare",
        value=chosen,
        apply=lambda names: session.workspace().change(compare=names),
        options=list(dict.fromkeys([*METHODS, *chosen])),
        format_func=title_of,
        wrap=True,
    )
    st.caption("Agreement between unlike methods, such as Ward and Spectral, is the best evidence.")


def labels_control(study: Study) -> None:
    inputs, workspace = study.inputs, session.workspace()

    def use(edit: Callable[[Inputs], Inputs]) -> None:
        workspace.change_inputs(edit)
        # Methods shown as compared stay so, even if they were there only by default.
        workspace.change(compare=study.compared_methods)

    def choose(names: list[str]) -> None:
        use(lambda now: now.with_part("labels", tuple(available[name] for name in names)))

    def add_file(source: Source) -> None:
        others = tuple(x for x in inputs.labels if isinstance(x, str) or x.name != source.stem)
        use(lambda now: now.with_part("labels", others).with_file("labels", source))

    available = {
        _name(labels): labels
        for labels in (*inputs.annotations(study.prepared.items), *inputs.labels)
    }
    bound(
        st.multiselect,
        "Classes that you already have",
        key="labels",
        value=[_name(labels) for labels in inputs.labels],
        apply=choose,
        options=list(available),
        placeholder="Choose a column of the table" if available else "None in the table",
        wrap=True,
        help="A published clustering, or known groups. It need not cover everything.",
    )
    classes = {str(name) for _, _, names in study.outside_labels for name in names}
    usual = {name for name in classes if name.casefold() in USUALLY_UNASSIGNED}
    if marks := sorted(usual.union(study.settings.unassigned)):
        setting(study, "unassigned", options=marks, placeholder="Only blanks")
    with st.popover("Add classes from a file", icon=":material/upload:"):
        upload("Label file: CLS, or a column of names and one of classes", "label file", add_file)
        st.caption(
            "The first column after the names is used. To choose among several, load the file as "
            + (
                "the sample sheet."
                if study.prepared.items == "samples"
                else "gene descriptions, on the Function page."
            )
        )


def method_settings(
    method: MethodSpec, key: str, apply: Callable[[str], object], *, own_k: bool
) -> None:
    """A widget for each of a method's parameters. `apply` gets the method with the edit."""
    choice = parse_method(method)
    parameters = choice.method.all_parameters if own_k else choice.method.parameters

    def edit(parameter: Parameter, value: Any) -> None:
        apply(repr(choice.with_setting(parameter.name, value)))

    with st.container(horizontal=True):
        for parameter in parameters:
            widget, options = _widget_for(parameter)
            bound(
                widget,
                parameter.title,
                key=f"{key} {choice.method.name} {parameter.name}",
                value=dict(choice.changed).get(parameter.name, parameter.default),
                apply=partial(edit, parameter),
                help=parameter.help,
                width=210,
                **options,
            )


def _widget_for(parameter: Parameter) -> tuple[Callable[..., Any], dict[str, Any]]:
    if parameter.choices:
        return st.selectbox, {"options": parameter.choices}
    return st.number_input, {
        "min_value": parameter.kind(parameter.minimum),
        "clearable": parameter.default is None,
        "placeholder": "automatic",
    }


def _name(labels: str | Labelling) -> str:
    return labels if isinstance(labels, str) else f"{labels.name} (file)"
