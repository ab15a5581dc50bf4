"""One HTML file that needs no other. All text is escaped here."""

import base64
import contextlib
import io
import math
import re
import sys
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from gwchorus import BadInputError, ChorusError

MAX_TABLE_ROWS = 500

_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="chorus">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: white;
       max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { border-bottom: 1px solid #ccc; margin-top: 2.5rem }
figure { margin: 2rem 0; text-align: center }
img { max-width: 100% }
figcaption, caption { color: #555; font-size: 0.9rem; text-align: left }
.wide, pre { overflow-x: auto; margin: 1.2rem 0; overflow-wrap: normal }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums }
th, td { padding: 0.15rem 0.7rem; text-align: right; border-bottom: 1px solid #e4e4e4 }
th:first-child, td:first-child { text-align: left }
.warning { background: #fff1e6; border-left: 4px solid #d55e00; padding: 0.5rem 0.8rem }
</style>
"""


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return escape(str(value))
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if value.is_integer() or abs(value) >= 1000 else f"{value:.3g}"


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_cell(cell)}</{tag}>" for cell in cells) + "</tr>"


class Page:
    def __init__(self, folder: Path, title: str, figure_format: str) -> None:
        self.path = folder / "report.html"
        self.format = figure_format
        self._parts = [f"{_HEAD}<title>{escape(title)}</title></head><body>"]
        self._parts.append(f"<h1>{escape(title)}</h1>")
        self._names: set[str] = set()
        self._prefix = ""
        if self.path.exists() and b'content="chorus"' not in self.path.read_bytes():
            raise BadInputError(f"{self.path} is not a page of chorus's; name another --output")
        self._figures = folder / "figures"
        self._figures.mkdir(parents=True, exist_ok=True)

    def section(self, heading: str, prefix: str) -> None:
        """The prefix begins the names of its figures' files."""
        self._parts.append(f"<h2>{escape(heading)}</h2>")
        self._prefix = prefix[:80]

    def text(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def warning(self, text: str) -> None:
        self._parts.append(f'<p class="warning">{escape(text)}</p>')

    def details(self, summary: str, text: str) -> None:
        self._parts.append(
            f"<details><summary>{escape(summary)}</summary><pre>{escape(text)}</pre></details>"
        )

    def table(self, table: pd.DataFrame, caption: str) -> None:
        if len(table) > MAX_TABLE_ROWS:
            caption += f" These are the first {MAX_TABLE_ROWS} of {len(table)} rows."
        rows = [_row("td", row) for row in table.head(MAX_TABLE_ROWS).itertuples(index=False)]
        header = _row("th", table.columns)
        self._parts.append(
            f'<div class="wide"><table><caption>{escape(caption)}</caption>'
            f"{header}{''.join(rows)}</table></div>"
        )

    def _file_stem(self, name: str) -> str:
        stem = base = re.sub(r"[^A-Za-z0-9]+", "_", f"{self._prefix}_{name[:80]}").strip("_")
        copies = 1
        while stem.lower() in self._names:
            copies += 1
            stem = f"{base}_{copies}"
        self._names.add(stem.lower())
        return stem

    def figure(self, figure: Figure, name: str, caption: str) -> None:
        path = self._figures / f"{self._file_stem(name)}.{self.format}"
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        if self.format == "png":
            path.write_bytes(picture.getvalue())
        else:
            figure.savefig(path)
        encoded = base64.b64encode(picture.getvalue()).decode()
        self._parts.append(
            f'<figure><img alt="{escape(name)}" src="data:image/png;base64,{encoded}">'
            f"<figcaption>{escape(caption)} <code>figures/{path.name}</code></figcaption></figure>"
        )

    @contextlib.contextmanager
    def optional(self, what: str) -> Iterator[None]:
        """For a figure that needs more than the results. If it cannot be had, the page says why."""
        try:
            yield
        except ChorusError as error:
            self.warning(f"No figure of {what}: {error}")
            print(f"Note: no figure of {what}: {error}", file=sys.stderr)

    def write(self) -> Path:
        text = "\n".join([*self._parts, "</body></html>\n"])
        self.path.write_text(text, encoding="utf-8", errors="replace")
        return self.path
