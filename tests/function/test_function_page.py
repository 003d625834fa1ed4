from clustagree_core.progress import Progress
from clustagree_core.server.process import REGISTRY
from tests.dashboard.test_pages import visit
from tests.function.planted import genes, study_of


def page_of(**options):
    study, token = study_of(**options), REGISTRY.create()
    REGISTRY.find(token).open(study.inputs, study.settings).run(Progress())
    return visit("function.py", token)


def test_the_page_opens_with_its_answer_and_follows_its_controls():
    app = page_of(sets={"**a**": genes(15), "b": genes(18, 60, 2)})
    assert app.success[0].value.startswith("` 1 of 3 clusters is enriched")
    assert set(app.dataframe[0].value.hypothesis) == {"**a**"}
    assert set(app.dataframe[0].value.hit_rate) == {15 / 16}
    assert any("The chance rate is" in caption.value for caption in app.caption)
    app = page_of(sets={"**a**": genes(15)})
    assert app.success[0].value.startswith("` 1 of 3 clusters is enriched")
    assert any("none can be suggested" in text.value for text in app.markdown)
    app.selectbox(key="background").set_value("annotated").run()
    assert "No cluster is enriched" in app.info[0].value
    app.button(key="remove gene_sets").click().run()
    assert not app.exception
    assert "Add gene sets" in app.markdown[0].value


def test_the_page_says_why_it_has_no_answer():
    assert "No id matches" in page_of(sets={"a": ("TP53",)}).warning[0].value
    assert "you are clustering samples" in page_of(items="samples").info[0].value
