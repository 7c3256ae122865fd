"""Advice as paragraphs and a table, for the terminal and the live page."""

from collections.abc import Callable

from playproof.report import Block, Table
from playproof.spire.advice.answer import Advice, Ranked, Reason, odds_in_words, odds_ratio, percent
from playproof.spire.models.engine import Unit

_HEADINGS = {Unit.LOG_ODDS: "Log odds", Unit.HP: "HP"}
_FORMS = {Unit.LOG_ODDS: "+z.1f", Unit.HP: "z.0f"}
_ON_REASONS = "Why: how much a card or relic that you hold raises (+) or lowers (-) the option's score."
_READABLE, _SLIM = 0.001, 0.05  # win chances. Beside a slim one stands that of clearing the act


def warnings(advice: Advice) -> list[str]:
    """What belongs between the verdict and the table."""
    return [*map(str, advice.unknown), *advice.warnings]


def blocks(advice: Advice) -> list[Block]:
    """The verdict comes first. A column that is empty for every option is left out."""
    form = _FORMS.get(advice.unit or Unit.ENGINE, "+.4g")
    highest = max((one.win_chance or 0 for one in advice.options), default=0)
    shows_act = highest < _SLIM and any(_chance(one.act_chance) != _chance(one.win_chance) for one in advice.options)
    cells: dict[str, Callable[[Ranked], str]] = {
        "Option": lambda one: one.name,
        "Price": lambda one: _number(one.price, "d"),
        _HEADINGS.get(advice.unit or Unit.ENGINE, "Score"): lambda one: (
            _number(one.score, form) if one.odds_ratio is None else ""
        ),
        "95% interval": lambda one: " to ".join(_number(end, form) for end in one.interval or ()),
        "Win odds": lambda one: "" if one.odds_ratio is None else odds_in_words(one.odds_ratio),
        "Win chance": lambda one: _chance(one.win_chance) if highest >= _READABLE else "",
        f"Clears Act {advice.act}": lambda one: _chance(one.act_chance) if shows_act else "",
        "Experts": lambda one: _share(one.experts),
        "People": lambda one: _share(one.people),
        "Why": lambda one: _why(one, form),
    }
    columns = {heading: column for heading, cell in cells.items() if any(column := list(map(cell, advice.options)))}
    found: list[Block] = [advice.verdict, *warnings(advice)]
    if columns:
        found.append(Table(list(columns), list(zip(*columns.values(), strict=True))))
    if advice.assumed:
        found.append(f"Assumed: {'; '.join(advice.assumed)}.")
    found += advice.notes
    if any(one.reasons and not one.why for one in advice.options):
        found.append(_ON_REASONS)
    return found


def _number(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _share(share: float | None) -> str:
    if share is None:
        return ""
    return "<1%" if share < 0.005 else percent(share)


def _chance(chance: float | None) -> str:
    """To two digits at most, since no model knows a third."""
    if chance is None:
        return ""
    if chance < _READABLE:
        return f"<{_READABLE:.1%}"
    return percent(chance) if chance >= 0.0995 else f"{chance:.1%}"


def _why(option: Ranked, form: str) -> str:
    reasons = option.why or [", ".join(f"{one.name} {_effect(option, one, form)}" for one in option.reasons)]
    return "; ".join(filter(None, (option.remark, *reasons)))


def _effect(option: Ranked, reason: Reason, form: str) -> str:
    if option.win_chance is None:
        return format(reason.effect, form)
    return odds_in_words(odds_ratio(option.win_chance, option.win_chance - reason.effect / 100))
