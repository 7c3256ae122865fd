"""The READMEs and the manual cite nothing that is not there."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest
import typer

from benchmarks.catalog import PARTS
from benchmarks.peers import PEERS
from playproof.cli import app
from playproof.spire.history.sequel.tables import NO_PICK_COLUMNS

CHECKOUT = Path(__file__).parents[1]
READMES = sorted(CHECKOUT.glob("README*.md"))
MANUAL = sorted(CHECKOUT.glob("docs/**/*.md"))
COMMANDS = {
    f"{game} {verb}": {flag for one in command.params for flag in one.opts} | {"--help"}
    for game, group in typer.main.get_command(app).commands.items()
    for verb, command in group.commands.items()
}
FLAG = r"(?<![\w-])--[a-z][a-z0-9-]*"
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
# Files that the pages' readers write, or that belong to other projects.
NOT_OURS = {"file.py", "FILE.py", "mine.py", "repeat.py", "main.py", "silent.py"}

each_page = pytest.mark.parametrize("page", READMES + MANUAL, ids=lambda page: page.name)


@cache
def text(path):
    return path.read_text(encoding="utf-8")


@cache
def files():
    folders = ("src", "tests", "benchmarks", "examples")
    return [path for folder in folders for path in (CHECKOUT / folder).rglob("*") if "__pycache__" not in path.parts]


@cache
def sources():
    return "\n".join(text(path) for path in files() if path.suffix in (".py", ".sh") and path != Path(__file__))


@cache
def words():
    return {*re.findall(r"\w+", sources()), *NO_PICK_COLUMNS}


def prose(page):
    return FENCED.sub("", text(page))


def spans(page):
    return [span.replace("\n", " ") for span in re.findall("`([^`]+)`", prose(page))]


def code(page):
    """Each span in backticks, and each line of a block."""
    fenced = [line for _, block in FENCED.findall(text(page)) for line in block.splitlines()]
    return spans(page) + fenced + re.findall("^ {4,}(.*)", prose(page), re.MULTILINE)


def links(page):
    """The file and the anchor of each link within the checkout."""
    targets = [target.partition("#") for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in target]
    return [((page.parent / name).resolve() if name else page, anchor) for name, _, anchor in targets]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall("^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    assert [(path, to) for path, to in links(page) if not path.exists() or (to and to not in anchors(path))] == []


def test_the_readme_lists_every_page():
    assert set(MANUAL) - {path for path, _ in links(CHECKOUT / "README.md")} == set()


def test_the_pages_that_the_code_cites_exist():
    assert [name for name in set(re.findall(r"\bdocs/[\w/-]+\.md", sources())) if not (CHECKOUT / name).exists()] == []


def test_only_the_page_on_testing_cites_the_folder_of_records():
    assert [page.name for page in READMES + MANUAL if "../shared" in text(page)] == ["testing.md"]


@pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)
def test_a_readme_repeats_only_rates_that_the_results_page_has(readme):
    rate = r"\d+\.\d+%"
    assert set(re.findall(rate, text(readme))) - set(re.findall(rate, text(CHECKOUT / "docs/results.md"))) == set()


@each_page
def test_commands_take_the_options_that_they_are_shown_with(page):
    for line in code(page):
        unquoted = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)
        if found := re.match(r"(?:playproof )?((?:spire|roulette|tictactoe) [a-z]+)(.*)", unquoted):
            assert found[1] in COMMANDS, line
            assert set(re.findall(FLAG, found[2])) <= COMMANDS[found[1]], line


@each_page
def test_an_option_that_stands_alone_exists(page):
    others = re.findall(f'"({FLAG})"', sources())  # of the benchmarks, and of modules run with python -m
    others += [f"--{peer.flag}" for peer in PEERS]
    cited = {flag for span in spans(page) for flag in re.findall(f"^{FLAG}", span)}
    assert cited.difference(*COMMANDS.values(), others) <= {"--disable-usage-stats"}  # Ray's


@each_page
def test_benchmark_parts_exist(page):
    named = re.findall(r"python -m benchmarks((?: [a-z][a-z-]*)*)", "\n".join(code(page)))
    assert set(" ".join(named).split()) - set(PARTS) == set()


@each_page
def test_files_and_modules_exist(page):
    lines = "\n".join(line for line in code(page) if "bot:" not in line)
    cited = set(re.findall(r"[\w/]+\.py\b|(?<![\w/])(?:src|tests|benchmarks|examples)/[\w/.-]+", lines)) - NOT_OURS
    cited |= {name.replace(".", "/") for name in re.findall(r"\b(?:playproof|tests)(?:\.(?!cmd|sh)[a-z_]+)+", lines)}
    ours = [path.as_posix() for path in files()]
    endings = {name: (f"/{name.strip('/')}", f"/{name}.py") for name in cited}
    assert [name for name in cited if not any(path.endswith(endings[name]) for path in ours)] == []


@each_page
def test_python_names_and_json_keys_are_in_the_code(page):
    """Those with an underscore or a call's bracket. An ellipsis cuts a test's name short."""
    cited = re.findall(r"^(\w*_\w+|[\w.]+(?=\())(…?)(?![\w./])", "\n".join(spans(page)), re.MULTILINE)
    whole = {word for name, cut in cited if not cut for word in name.split(".")}
    assert whole - words() <= {"RAY_ADDRESS"}  # Ray's
    assert [name for name, cut in cited if cut and f"def {name}" not in sources()] == []


@each_page
def test_python_snippets_parse(page):
    for language, block in FENCED.findall(text(page)):
        if language == "python":
            ast.parse(block)
