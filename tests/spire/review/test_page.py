"""The review's page in a real browser, on a real history."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from playproof.report import Table
from playproof.spire.history.filters import Filters
from playproof.spire.review.history_page import history_sections
from playproof.spire.review.peers_page import peers_section, refights_section
from playproof.spire.review.report import review_report
from playproof.spire.review.reviewing import review_runs
from playproof.spire.review.scope import Scope
from playproof.spire.review.tables import Tables
from tests.spire.live.browser import Browser

_SHOWN_ROWS = """[...document.querySelectorAll('main table[data-name]:not([data-name=runs]) tbody tr')]
    .map(row => [...row.cells].map(cell => cell.textContent))"""
_RUNS = "[...document.querySelectorAll('[data-name=runs] tbody tr')]"
_SHOW_ALL = "document.querySelectorAll('.more').forEach(button => button.click())"


@pytest.fixture(scope="module")
def review(shared):
    return review_runs([shared / "spire/runs/players/c"], Filters(until=date(2023, 12, 29), last=60), refights=6)


@pytest.fixture(scope="module")
def browser(review, chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    page = review_report(review, []).write(folder / "review.html")
    with Browser(chromium, folder / "profile") as browser:
        browser.call("Page.navigate", url=page.as_uri())
        browser.wait_for(f"60 runs, {sum(run.victory for run in review.runs)} won")
        browser.value(_SHOW_ALL)
        yield browser


def choose(browser, **values):
    for name, value in ({"character": "", "ascension": "", "since": "", "until": ""} | values).items():
        browser.value(f"document.querySelector('[name={name}]').value = {json.dumps(str(value))}")
    browser.value("document.querySelector('[name=until]').dispatchEvent(new Event('change', {bubbles: true}))")


def rows_of(review):
    tables = Tables(Scope(review))
    sections = [peers_section(review, tables), refights_section(review, tables), *history_sections(review, tables)]
    named = [block for section in sections for block in section.blocks if isinstance(block, Table)]
    return sorted(list(row) for table in named if table.name.isdecimal() for row in table.rows if any(row[1:]))


def test_a_filter_gives_the_tables_that_a_review_of_those_runs_alone_has(review, browser):
    character, level = review.latest.run.character, review.latest.run.ascension
    since, until = review.runs[5].day, review.runs[-1].day
    choose(browser, character=list(review.by_character).index(character), ascension=level, since=since, until=until)
    kept = [
        one
        for one in review.reviews
        if (one.run.character, one.run.ascension) == (character, level) and one.run.day >= since
    ]
    assert 3 < len(kept) < 50
    expected = rows_of(replace(review, reviews=kept))
    shown = {tuple(row) for row in browser.value(_SHOWN_ROWS)}
    assert len(expected) > 200
    for row in expected:  # a table of all the runs may have a further column, of Heart kills
        assert tuple(row) in shown or (*row, "0") in shown
    assert browser.value(f"{_RUNS}.length") == len(kept)
    assert f"{len(kept)} runs, {sum(one.run.victory for one in kept)} won" in browser.value("document.body.innerText")


def test_without_a_filter_the_script_gives_the_tables_that_the_page_came_with(review, browser):
    choose(browser)
    assert 10 <= len(Scope(review).runs) < len(review.runs)
    assert sorted(browser.value(_SHOWN_ROWS)) == rows_of(review)


def test_a_filter_that_leaves_no_run_shows_no_figure_of_other_runs(browser):
    choose(browser, until="2001-01-01")
    text = browser.value("document.body.innerText")
    assert ("0 runs, 0 won" in text, "NaN" in text, "Win rate" in text, "The latest run" in text) == (
        True,
        *[False] * 3,
    )
    assert browser.value(_SHOWN_ROWS) == []


def test_a_heading_sorts_its_column_and_a_sorted_row_opens_its_own_run(review, browser):
    choose(browser)
    heading = "document.querySelectorAll('[data-name=runs] th button')[{}].click()".format
    floors = f"{_RUNS}.map(row => +row.cells[2].textContent)"
    browser.value(heading(0))
    browser.value(heading(0))
    days = [datetime.fromtimestamp(run.timestamp, UTC).date().isoformat() for run in review.runs]
    assert browser.value(f"{_RUNS}.map(row => row.cells[0].textContent)") == days
    browser.value(heading(2))
    assert browser.value(floors) == sorted((run.floor for run in review.runs), reverse=True)
    opened = browser.value(f"""{_RUNS}.map(row => {{
        row.querySelector('button').click();
        const dialog = document.querySelector('dialog[open]'), text = dialog.textContent;
        dialog.close();
        return text;
    }})""")
    deepest_first = sorted(review.runs, key=lambda run: run.floor)[::-1]
    for run, text in zip(deepest_first, opened, strict=True):
        assert (run.ending in text, f"{run.timestamp}.run" in text, "Final deck" in text) == (True, True, True)


def test_on_a_phone_no_table_needs_scrolling_sideways(browser):
    choose(browser)
    browser.emulate(390, 844, "dark")
    browser.value("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    too_wide = "[document.documentElement, ...document.querySelectorAll('.scroll')]"
    too_wide += ".filter(box => box.scrollWidth > box.clientWidth).map(box => box.innerText.slice(0, 60))"
    assert browser.value(too_wide) == []
    assert "Measure\tYou\tExperts\tGap\n" in browser.value("document.body.innerText")
