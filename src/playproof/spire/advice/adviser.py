"""From a question to advice, claiming only what the engine can tell."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from playproof.spire.advice import captured, habits, matching, routes, typed, wording
from playproof.spire.advice.answer import Advice, Topic, too_much_unknown
from playproof.spire.advice.blend import Blend
from playproof.spire.advice.card_scores import Score, card_scores
from playproof.spire.advice.forecasts import coming_fight
from playproof.spire.advice.goals import ACT_3
from playproof.spire.advice.model_scores import Outlook, outlook
from playproof.spire.advice.question import Question, question_of
from playproof.spire.advice.ranking import ranking
from playproof.spire.content.characters import Character
from playproof.spire.models.engine import Engine
from playproof.spire.picks.loading import BUILT_IN, CHAMPION, EXPERT, TRIAL, load_engine
from playproof.spire.protocol.messages import Message
from playproof.spire.run.state import Phase
from playproof.spire.run.view import View

if TYPE_CHECKING:
    from playproof.spire.combat.view import FightView

_UNEXPLAINED = ("random", TRIAL)  # one's reasons would be noise, and the other's would take minutes
_OF_VALUE_MODELS = (Topic.CARD, Topic.RELIC, Topic.SHOP, Topic.UPGRADE, Topic.REMOVAL, Topic.CAMPFIRE)


class Adviser:
    """`engine` is an ENGINE. Without one, the champion and the experts rank together.

    `acts` is the goal of a captured run, by default its keys'.
    """

    def __init__(self, engine: str | None = None, acts: int | None = None) -> None:
        self._spec = CHAMPION if engine is None else engine
        if self._spec.casefold() in BUILT_IN:
            self._spec = self._spec.casefold()
        self._is_blended = engine is None
        self._engines: dict[Character, Engine] = {}
        self.knows_the_heart = self._spec in (CHAMPION, EXPERT)
        self._witness = captured.Witness(acts)

    def notice(self, message: Message) -> None:
        """Remember a message that needs no advice. Each tells something of the run that later ones do not."""
        self._witness.notice(message)

    def on_message(self, message: Message) -> Advice | None:
        """None where there is nothing to advise on. `captured.why_not` says why."""
        self.notice(message)
        if fight := self._witness.fight():
            return self.on_fight(*fight)
        question = self._witness.question()
        return None if question is None else self.on(question)

    def on_typed(self, given: typed.Typed, start: View | None = None) -> Advice:
        """With a `start`, only the question is typed."""
        return self.on(typed.question_from(given, self._own_character, start))

    def on_view(self, view: View, *, assumed: Sequence[str] = (), notes: Sequence[str] = ()) -> Advice | None:
        """None where there is nothing to decide. Of a fight, a view alone gives only a forecast."""
        if view.phase is Phase.FIGHT and view.encounter and (model := self.engine(view.character).run_model):
            verdict = coming_fight(model, view, view.encounter)
            return Advice(
                verdict=verdict, topic=Topic.FIGHT, engine=self._spec, assumed=tuple(assumed), notes=tuple(notes)
            )
        question = question_of(view, assumed, notes)
        return None if question is None else self.on(question)

    def on_fight(self, run: View, fight: "FightView", assumed: Sequence[str] = ()) -> Advice:
        """`run` is as the fight began."""
        from playproof.spire.advice.fights import fight_advice

        return fight_advice(run, fight, self.engine(run.character).run_model, assumed)

    def on(self, question: Question) -> Advice:
        view, engine = question.view, self.engine(question.view.character)
        expert = load_engine(EXPERT, view.character)
        if verdict := too_much_unknown(question.unknown_in_deck, question.unknown_in_deck + len(view.deck)):
            options = ranking(question, Outlook(dict.fromkeys(question.options, Score(None))), engine, expert).options
            return Advice(
                verdict=verdict, topic=question.topic, options=options, engine=self._spec, unknown=question.unknown
            )

        found = self._outlook(question, engine, expert)
        ranked = ranking(question, found, engine, expert)
        best = ranked.close[0] if ranked.close else None
        advice = Advice(
            verdict="",
            topic=question.topic,
            pick=best.id if best else None,
            options=ranked.options,
            too_close=len(ranked.close) > 1,
            engine=self._spec,
            unit=engine.unit,
            win_chance=found.win_chance,
            act=found.act,
            expert_pick=ranked.experts.id if ranked.experts else None,
            basket=tuple(one.id for one in ranked.basket),
            route=routes.route_of(view, best.path if best else ()) if question.topic is Topic.ROUTE else None,
            warnings=tuple(wording.warnings(question, ranked, found, engine)),
            assumed=question.assumed,
            unknown=question.unknown,
            notes=(*question.notes, *wording.caveats(question, ranked.options, found, engine)),
        )
        if matching.is_at_the_board(view):
            return matching.advice_at_the_board(view, advice)
        return replace(advice, verdict=wording.verdict(question, advice, ranked, found, engine))

    def engine(self, character: Character) -> Engine:
        if character not in self._engines:
            self._engines[character] = load_engine(self._spec, character)
        return self._engines[character]

    def _outlook(self, question: Question, engine: Engine, expert: Engine) -> Outlook:
        if engine.run_model:
            is_whole_run = question.view.acts >= ACT_3  # as the experts' were
            return outlook(Blend(engine.run_model, expert if self._is_blended and is_whole_run else None), question)
        if engine.value_model:
            from playproof.spire.advice.value_scores import valuation_of, value_scores

            valuation = valuation_of(engine.value_model, question)
            scores = value_scores(valuation, question) if question.topic in _OF_VALUE_MODELS else {}
            return Outlook(scores, valuation.win_chance)
        if question.topic in (Topic.CARD, Topic.SHOP):
            return Outlook(card_scores(engine, question, explained=self._spec not in _UNEXPLAINED))
        return Outlook(habits.habit_scores(question, engine) if question.view.phase in engine.phases else {})

    def _own_character(self) -> Character:
        own = None if self._spec in BUILT_IN else load_engine(self._spec).character
        return own or Character.SILENT
