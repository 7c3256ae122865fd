"""What the agent wins when it follows the advice, which weighs `champion` together with `expert`."""

from collections.abc import Sequence

from benchmarks.options import Options
from benchmarks.results import Results
from benchmarks.spire.champion import handed_over
from benchmarks.spire.whole_agent import by_model
from playproof.spire.advice.blend import Blend
from playproof.spire.arena.match import Rules
from playproof.spire.combat.setup import FightResult
from playproof.spire.game import BatchedGame
from playproof.spire.models.run_model.lookahead import log_odds_of
from playproof.spire.models.shipped import champion
from playproof.spire.picks.loading import EXPERT, load_engine
from playproof.spire.run.decisions import distinct
from playproof.spire.run.options import Discard, Drink, Flip
from playproof.spire.run.state import Option, Phase

BLENDED = {Phase.CARDS, Phase.BOSS_RELICS, Phase.REST, Phase.DECK, Phase.NEOW, Phase.EVENT}


class Follower:
    def __init__(self, rules: Rules) -> None:
        self._blend = Blend(champion(rules.character), load_engine(EXPERT, rules.character))
        self._alone, self._effort = by_model(rules), rules.search

    def answers(self, games: Sequence[BatchedGame]) -> list[Option | FightResult | None]:
        views = [game.sight.run for game in games]
        asked = [
            (view, distinct([one for one in view.options if not isinstance(one, Drink | Discard)])) for view in views
        ]
        answers: list[Option | FightResult | None] = []
        for game, (view, options), chances in zip(
            games, asked, self._blend.model.chances_after(asked, self._effort), strict=True
        ):
            if isinstance(options[0], Flip):
                answers += self._alone.answers([game])
            else:
                scores = self._blend.log_odds(view, dict(zip(options, map(log_odds_of, chances), strict=False)))
                answers.append(max(scores, key=scores.__getitem__))
        return answers


def wins(options: Options) -> Results:
    yield handed_over({"All that experts weigh in on": BLENDED}, "Left to the advice", Follower, options)
