import shutil
import subprocess
from pathlib import Path

import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.pipeline import paper_files as figures
from corpus_stats.pipeline.figures import write_figures
from corpus_stats.report.plain_tables import PlainTable, as_fitted_latex, as_latex
from corpus_stats.workspace import store

SYMBOLS = "α ≥ «é» Ωμ ± č ß ï “x” – 5° & % $ # _ { } ~ ^ \\ < > | [a] * --top `"


@pytest.fixture(scope="module")
def written(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    write_figures(site / "w", "snli-demo", folder)
    return folder


def test_every_table_and_chart_is_written_in_both_its_forms(site, written):
    page = (site / "snli-demo.html").read_text("utf-8")
    tables, charts = ({path.stem for path in written.glob(f"*.{x}")} for x in ("csv", "pdf"))
    assert (len(tables), len(charts)) == (page.count("<thead><tr>"), page.count("<figure"))
    assert {path.stem for path in written.glob("*.tex")} == tables | {"methods"}
    assert {path.stem for path in written.glob("*.svg")} == charts
    assert (written / "p-label-negation.pdf").read_bytes().startswith(b"%PDF")
    drawn = (written / "p-label-negation.svg").read_text("utf-8")
    for words in ("P(label | negation)", "base rate", ">contradiction<", "Helvetica"):
        assert words in drawn
    assert "### Known shortcuts" in (written / "dataset-card.md").read_text("utf-8")
    assert "We audited snli-demo" in (written / "methods.txt").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_fragments_compile_and_fit_the_page(written):
    rows = [[SYMBOLS * (i == 0), "-1.5", "7.09e-51"] for i in range(80)]
    odd = as_fitted_latex(PlainTable(["*", "[n]", "z"], rows, [False, True, True]))
    inputs = "\n\n".join(path.read_text("utf-8") for path in written.glob("*.tex"))
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx,amssymb}\sloppy\begin{document}"
        + f"\n{inputs}\n\n{odd}\\end{{document}}",
        "utf-8",
    )
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout


def test_latex_has_even_decimals_and_no_programmers_notation():
    rows = [["0.5", "7.09e-51", "2.50e-07"], ["-0.3333", "0.0234", "1.0"]]
    lines = as_latex(PlainTable(["share", "p_adjusted", "tiny"], rows, [True] * 3)).splitlines()
    assert lines[4] == r"0.5000 & \textless{} 0.001 & $2.50 \times 10^{-7}$ \\"
    assert lines[5] == r"$-$0.3333 & 0.023 & 1.0 \\"


@pytest.mark.parametrize(("text", "says"), [(SYMBOLS, False), ("没有", True), ("λόγος", True)])
def test_a_table_says_when_it_needs_xelatex(text, says):
    latex = as_latex(PlainTable(["word"], [[text]], [False]))
    assert latex.startswith("% This table needs XeLaTeX") == says
    assert text in latex if says else latex.isascii()


def test_only_files_that_figures_wrote_are_replaced_or_deleted(site, monkeypatch):
    def write(**contents):
        monkeypatch.setattr(figures, "files", lambda *_: contents)
        write_figures(site / "w", "odd", Path("out"))
        return {path.name: path.read_bytes() for path in Path("out").glob("[!.]*")}

    write(a=b"1", b=b"1", c=b"1")
    Path("out/c").write_bytes(b"edited")
    with pytest.raises(CorpusStatsError, match="Nothing was written"):
        write(a=b"2", c=b"2")
    assert Path("out/a").read_bytes() == b"1"
    assert write(a=b"2") == {"a": b"2", "c": b"edited"}


def test_a_chart_is_had_by_its_title_and_a_wrong_name_lists_the_right_ones(site):
    manifest = store.read(site / "w", "snli-demo")
    drawn = figures.chart(site / "w", manifest, "P(label | negation)").to_dict()
    assert (drawn["title"]["text"], drawn["width"]) == (["P(label | negation)"], 600)
    with pytest.raises(CorpusStatsError, match="p-label-negation"):
        figures.chart(site / "w", manifest, "nothing")
