"""Win chances from a run model or an older run-value model, asked alike."""

from collections.abc import Sequence

from msgspec.structs import replace

from playproof.spire.content.cards import CARDS
from playproof.spire.models.engine import Engine
from playproof.spire.models.run_value.position import Position
from playproof.spire.models.run_value.valuation import Valuation
from playproof.spire.run.decisions import outcomes_of
from playproof.spire.run.options import Select
from playproof.spire.run.state import Option
from playproof.spire.run.view import View


def win_chances(engine: Engine, views: Sequence[View]) -> list[float]:
    if engine.run_model:
        return engine.run_model.win_chances(list(map(known, views)))
    assert engine.value_model
    return list(map(float, engine.value_model.win_chances(list(map(_position, views)))))


def chances_after(engine: Engine, view: View) -> list[float]:
    """After each of the view's options, and last after passing."""
    if engine.run_model:
        return engine.run_model.chances_after([(view, view.options)])[0]
    assert engine.value_model
    valuation = Valuation(engine.value_model, _position(view))
    passing = valuation.win_chance
    return [*(passing + _gain(valuation, option) for option in view.options), passing]


def known(view: View) -> View:
    """Without any card that has left the game, which a run model has no token for."""
    return replace(view, deck=tuple(card for card in view.deck if card.id in CARDS))


def _position(view: View) -> Position:
    """An older model cannot be told that a belt is hidden, so every run is judged alike, without potions."""
    return Position.of(replace(view, potions=()))


def _gain(valuation: Valuation, option: Option) -> float:
    if isinstance(option, Select):
        return valuation.after_change(option.purpose, option.card) - valuation.win_chance
    outcomes = outcomes_of(option)
    return valuation.after(outcomes) - valuation.win_chance if outcomes else 0.0
