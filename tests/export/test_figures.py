"""The figure files: offline, at a journal's sizes, and with users' text as text."""

import http.server
import io
import json
import re
import threading
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from PIL import Image

from clustagree_core import assess
from clustagree_core.cli import main
from clustagree_core.errors import InputError
from clustagree_core.export import rendering
from clustagree_core.export.files import files_of
from clustagree_core.present.figures.catalogue import figures_of
from clustagree_core.present.figures.labels import fitted
from clustagree_core.present.figures.panels import kept_apart
from clustagree_core.present.overviews import highlight_sentence
from tests.core.datasets import frame, waves
from tests.dashboard.browser import find_chromium
from tests.export.awkward import TEXTS, write_files

SVG = "{http://www.w3.org/2000/svg}"
COLUMNS = [f"{condition}_{hour}h" for condition in ("wt", "ko") for hour in (0, 1, 4, 8)]
TABLE = frame(waves(60, 8, 3)[0], COLUMNS)


@pytest.fixture(scope="module")
def net_log(tmp_path_factory):
    """Where the browser records all its network activity."""
    if not (browser := find_chromium()):
        pytest.skip("no Chromium")
    path = tmp_path_factory.mktemp("browser") / "net.json"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROWSER_PATH", browser)
        patch.setattr(rendering, "OFFLINE", (*rendering.OFFLINE, f"--log-net-log={path}"))
        yield path


@pytest.fixture(scope="module")
def exported(tmp_path_factory, net_log):
    """The folder of figures, and the browser's log of their export."""
    folder = tmp_path_factory.mktemp("figures")
    table, labels, sets = write_files(folder)
    options = [f"--labels={labels}", f"--gene-sets={sets}", f"--names=1={TEXTS[3]}"]
    out = [f"--out={folder}", "--figures=svg", "--brief", f"--highlight={TEXTS[2]}"]
    assert main(["assess", str(table), "--k=3", "--runs=19", "--workers=1", *options, *out]) == 0
    return folder / "figures", net_log.read_text("utf-8")


def test_every_figure_has_a_journals_width_legible_text_a_caption_and_numbers(exported):
    paths = list(exported[0].glob("*.svg"))
    assert {path.stem for path in paths} >= {"profiles", "heatmap", "enrichment", "pca", "graph"}
    for path in paths:
        svg = ElementTree.parse(path).getroot()
        assert svg.get("width") in ("89mm", "183mm")
        points = float(svg.get("width")[:-2]) / float(svg.get("viewBox").split()[2]) * 72 / 25.4
        sizes = re.findall(r"font-size: ?([\d.]+)(px|%)", path.read_text("utf-8"))
        assert all(unit == "px" and float(size) * points >= 6 for size, unit in sizes), path
        assert sizes
        assert "fill: rgb(255, 255, 255)" in svg.find(f"{SVG}rect").get("style")
        assert len(path.with_suffix(".txt").read_text("utf-8")) > 50
        assert len(pd.read_csv(path.with_suffix(".csv")))


def test_users_text_stays_text(exported):
    for path in exported[0].glob("*.svg"):
        svg = ElementTree.parse(path).getroot()
        tags = {element.tag.removeprefix(SVG) for element in svg.iter()}
        assert not tags & {"script", "a", "img", "foreignObject"}
        links = (v for e in svg.iter() for key, v in e.attrib.items() if key.endswith("href"))
        assert all(link.startswith("data:image/png") for link in links)
    heatmap = ElementTree.parse(exported[0] / "heatmap.svg")
    texts = {"".join(text.itertext()) for text in heatmap.iter(f"{SVG}text")}
    assert texts >= set(fitted(TEXTS))


def test_exporting_opens_no_connection(exported):
    head, *lines = exported[1].splitlines()
    names = json.loads(head.rstrip(",") + "}")["constants"]["logEventTypes"]
    used = {int(kind) for line in lines for kind in re.findall(r'"type":(\d+)}\]?,?$', line)}
    assert used
    traffic = ("TCP_CONNECT", "UDP_BYTES_SENT", "HOST_RESOLVER_SYSTEM_TASK", "DNS_TRANSACTION")
    assert not [name for name in traffic if names[name] in used]
    assert not re.search("cdn.plot.ly|mathjax", exported[1], re.I)


def test_the_browser_cannot_fetch_and_a_png_and_a_pdf_have_their_width(net_log):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        image = {"source": f"http://127.0.0.1:{server.server_port}/a.png", "sizex": 1, "sizey": 1}
        figure = go.Figure(layout={"width": 438, "height": 100, "images": [image]})
        [png], [pdf] = (rendering.render([(figure, 89)], kind) for kind in ("png", "pdf"))
        server.shutdown()
    assert asked == []
    picture = Image.open(io.BytesIO(png))
    assert picture.width / picture.info["dpi"][0] * 25.4 == pytest.approx(89, abs=0.1)
    points = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1])
    assert points / 72 * 25.4 == pytest.approx(89, abs=0.3)


def test_without_a_browser_the_command_says_so_first_and_the_api_keeps_its_results(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))
    TABLE.to_csv(path := tmp_path / "table.csv")
    assert main(["assess", str(path), "--k=3", "--figures=pdf", f"--out={tmp_path / 'a'}"]) != 0
    assert "Chrome, Chromium or Edge" in capsys.readouterr().err
    assert not (tmp_path / "a").exists()
    with pytest.raises(InputError, match="Chrome, Chromium or Edge"):
        assess(TABLE, 3, runs=19, workers=1).save(tmp_path / "b", figures="svg")
    assert (tmp_path / "b" / "analysis.clustagree").exists()


def test_profiles_overlay_conditions_at_their_times_and_label_the_users_genes():
    gene = TABLE.index[7]
    analysis = assess(TABLE, 3, runs=19, workers=1, highlight=[gene, "absent"])
    plate = figures_of(analysis)["profiles"]
    figure, numbers = plate.draw(), plate.numbers()
    assert [trace.name for trace in figure.data if trace.name] == ["wt", "ko"]
    assert figure.layout.xaxis.ticktext == ("0", "1", "4", "8")
    mean = analysis.prepared.values[analysis.reference.labels == 0].mean(axis=0)
    drawn = [trace for trace in figure.data if trace.mode == "lines+markers"][:2]
    assert [list(trace.x) for trace in drawn] == [[0, 1, 4, 8]] * 2
    assert np.allclose(np.concatenate([trace.y for trace in drawn]), mean)
    assert np.allclose(numbers["mean"][:8], mean)
    assert np.allclose(numbers["mean"][numbers["highlighted"] == gene], analysis.prepared.values[7])
    [label] = (n for n in analysis.figures["heatmap"].layout.annotations if n.text == gene)
    assert figures_of(analysis)["heatmap"].numbers()["id"][int(label.y)] == gene
    assert gene in [note.text for note in figure.layout.annotations]
    assert re.search("not in the table: .absent.", highlight_sentence(analysis))


def test_labels_are_moved_apart_within_their_bounds():
    assert kept_apart(np.array([9.0, 0, 0, 10]), 2, 0, 10).tolist() == [8, 0, 2, 10]


def test_the_report_opens_with_the_clusters_and_has_readable_headings(tmp_path):
    table, _, sets = write_files(tmp_path)
    report = files_of(assess(table, 3, gene_sets=sets, runs=19, workers=1))[
        "report.html"
    ]().decode()
    body = report[: report.index('<h2 id="methods"')]
    assert re.findall(r"<h2.*?>(.*?)</h2>", body)[:3] == ["Clusters", "Function", "Agreement"]
    headings = re.findall(r"<th>(.*?)</th>", body)
    assert "Adjusted p" in headings
    assert not [heading for heading in headings if "_" in heading]
