"""The tree is as ARCHITECTURE.md maps it, and the manual's links lead somewhere."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAYERS = "base binary model detector likelihood accuracy sampler analysis judging io api cli"


def test_each_folder_uses_only_those_above_it():
    uses = {
        (path.relative_to(ROOT / "src").parent.parts, Path(header).parent.parts)
        for path in (ROOT / "src").rglob("*.[ch]")
        for header in re.findall(r'#include "(\w+/.*)"', path.read_text())
    }
    rank = LAYERS.split().index
    assert [(user, used) for user, used in uses if rank(used[0]) > rank(user[0])] == []

    within_io = TopologicalSorter()  # it refuses a cycle
    for user, used in uses:
        if user != used and user[0] == used[0] == "io":
            within_io.add(user, used)
    assert next(within_io.static_order()) == ("io", "text")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_has_its_page_and_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []


def test_the_manual_lists_every_command(chorus):
    offered = re.findall(r"^  (\w+)", chorus("--help").stdout, re.MULTILINE)
    listed = re.findall(r"^\| \[`(\w+)", (ROOT / "docs" / "commands.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(offered)
