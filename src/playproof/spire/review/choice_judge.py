"""The win chance through one run, and its choices other than card picks.

Each is valued from what the player held on entering the floor. A choice is left out where the file lacks its
alternatives or their prices.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from playproof.base.text import listed
from playproof.spire.content.acts import ACT_FLOORS, LAST_ACT
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.relics import RELICS
from playproof.spire.history import vitals
from playproof.spire.history.views import RunViews
from playproof.spire.models.run_model.batch import Batch, judge
from playproof.spire.models.run_model.lookahead import chance_of
from playproof.spire.review.chances import chances_after, known, win_chances
from playproof.spire.review.judgements import Judgement, Kind, ScoredOption, why_unscorable
from playproof.spire.review.names import item_name, option_name
from playproof.spire.review.reviewers import Reviewer
from playproof.spire.run.campfire import MAX_LIFTS, campfire_choices
from playproof.spire.run.decisions import distinct, selections
from playproof.spire.run.deck import ChangeCards, LoseCard, RemoveCards, UpgradeCard
from playproof.spire.run.options import Choice, Leave, Purpose, Select, Take, Travel
from playproof.spire.run.outcomes import GainCard, GainPotion, LoseGold
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Key, Option, Outcome, Phase
from playproof.spire.run.view import View
from playproof.spire.runfile.record import CampfireChoice, EventChoice
from playproof.spire.runfile.spelling import DECK_CARD, POTION_IDS, is_card

# The events in which the player may choose any card, and the card changes nothing else.
_FREE_REMOVALS = frozenset({"Back to Basics", "Beggar", "Golden Wing", "Living Wall", "Purifier", "The Cleric"})
_FREE_UPGRADES = frozenset({"Accursed Blacksmith", "Living Wall", "Upgrade Shrine"})
_GOLD_IN_SHOPS = frozenset({"CeramicFish", "MawBank"})  # with these, the fall in gold is not the price paid
_CAMPFIRE_TASKS = {"SMITH": UpgradeCard(), "PURGE": RemoveCards()}


class ChoiceJudge:
    """For an engine that knows the win chance. Only a run model judges routes, Lift, Dig and the Ruby Key."""

    def __init__(self, views: RunViews, reviewer: Reviewer) -> None:
        self._views, self._run, self._record, self._reviewer = views, views.run, views.record, reviewer
        self._model, older = reviewer.engine.run_model, reviewer.engine.value_model
        self._relics = older.vocabulary.relics if older else RELICS

    def win_chances(self) -> dict[int, float]:
        """On leaving each floor that the player survived, up to the last fight."""
        run, record = self._run, self._record
        last_fight = max((fight.floor for fight in record.damage_taken), default=run.floor)
        end = min(last_fight, run.floor) if run.victory else run.floor
        alive = [floor for floor in range(1, end) if vitals.on_leaving(record, floor)[0] > 0]
        chances = win_chances(self._reviewer.engine, list(map(self._views.leaving, alive)))
        return dict(zip(alive, chances, strict=True))

    def choices(self) -> list[Judgement]:
        record = self._record
        found = [
            *map(self._route, self._views.paths.rooms),
            *self._boss_relics(),
            *map(self._campfire, record.campfire_choices),
            *map(self._event, record.event_choices),
            *self._shops(),
        ]
        return [choice for choice in found if choice and len(choice.options) > 1]

    def _entering(self, floor: int, phase: Phase) -> View | None:
        view = self._views.entering(floor, phase)
        return view and known(view)

    def _route(self, floor: int) -> Judgement | None:
        """The step onto a floor, if the room before it is certain. Of like rooms, the best counts as taken."""
        rooms, view = self._views.paths.rooms, known(self._views.leaving(floor - 1))
        if not self._model or not view.map.rows or len(rooms.get(floor - 1, ())) > 1:
            return None
        exits = view.map.after(view.node)
        if len(exits) < 2 or not set(rooms[floor]) <= set(exits):
            return None
        batch = Batch(self._model.tables, view, "default", exits)
        judge([batch])
        best = chance_of(batch.log_odds[0])
        points = {node: 100 * (chance_of(odds) - best) for node, odds in zip(exits, batch.by_exit, strict=True)}
        options = [ScoredOption(Travel(node), points[node]) for node in exits]
        taken = options[exits.index(max(rooms[floor], key=points.__getitem__))]
        return Judgement(floor, Kind.ROUTE, options, taken, self._reviewer, best)

    def _boss_relics(self) -> Iterator[Judgement | None]:
        for act, chest in enumerate(self._record.boss_relics[:2], 1):
            if view := self._entering(act * ACT_FLOORS, Phase.BOSS_RELICS):
                relics = sorted({*chest.not_picked, *filter(None, [chest.picked])})
                unknown = [item_name(relic) for relic in relics if relic not in self._relics]
                why = f"The engine does not know {listed(unknown)}." if unknown else ""
                view = replace(view, options=(*(Take(GainRelic(relic)) for relic in relics), Leave()))
                yield self._judged(
                    view, Kind.BOSS_RELIC, Take(GainRelic(chest.picked)) if chest.picked else Leave(), why
                )

    def _campfire(self, logged: CampfireChoice) -> Judgement | None:
        view, task = self._entering(logged.floor, Phase.REST), _CAMPFIRE_TASKS.get(logged.key)
        if view is None:
            return None
        view = replace(view, hp=vitals.at_rest_site(view.hp, view.max_hp, len(view.deck), view.relics))
        buttons = {choice.logged: choice for choice in campfire_choices(view.max_hp, view.relics).values()}
        offered = {"REST": "Coffee Dripper" not in view.relics}
        if self._model:
            offered["LIFT"] = view.relics.get("Girya", MAX_LIFTS) < MAX_LIFTS
            offered["DIG"] = "Shovel" in view.relics
            offered["RECALL"] = view.acts == LAST_ACT and bool(view.map.rows) and Key.RUBY not in view.keys
        options: list[Option] = [buttons[key] for key, is_offered in offered.items() if is_offered]
        if "Fusion Hammer" not in view.relics:
            options += self._selections(view, UpgradeCard())
        if "Peace Pipe" in view.relics:
            options += self._selections(view, RemoveCards())
        taken = _selecting(task, DECK_CARD[logged.data]) if task else buttons.get(logged.key)
        return self._judged(replace(view, options=tuple(options)), Kind.CAMPFIRE, taken) if taken else None

    def _event(self, event: EventChoice) -> Judgement | None:
        """Which card was changed. Whether another of the event's options was better is not judged."""
        view = self._entering(event.floor, Phase.DECK)
        if view and event.event_name in _FREE_UPGRADES and len(event.cards_upgraded) == 1:
            return self._which_card(view, UpgradeCard(), DECK_CARD[event.cards_upgraded[0]])
        if view and event.event_name in _FREE_REMOVALS and len(event.cards_removed) == 1:
            card = DECK_CARD[event.cards_removed[0]]  # logged without its upgrade
            return self._which_card(view, RemoveCards(), card if card in view.deck else DeckCard(card.id, 1))
        return None

    def _shops(self) -> Iterator[Judgement | None]:
        record = self._record
        if len(record.items_purchased) != len(record.item_purchase_floors):
            return
        bought = list(zip(record.item_purchase_floors, record.items_purchased, strict=True))
        removed = dict(zip(record.items_purged_floors, map(DECK_CARD.__getitem__, record.items_purged), strict=False))
        for floor in sorted({*record.item_purchase_floors, *removed}):
            if (view := self._entering(floor, Phase.SHOP)) and record.room(floor) == "$":
                if floor in removed:
                    yield self._which_card(view, RemoveCards(), removed[floor])
                yield self._visit(view, [item for at, item in bought if at == floor], removed.get(floor))

    def _visit(self, view: View, items: Sequence[str], removed: DeckCard | None) -> Judgement | None:
        """The file has neither the stock nor the prices, so all that was bought is set against the gold it took."""
        spent = view.gold - vitals.on_leaving(self._record, view.floor)[2]
        wares = [ware for ware in map(self._ware, items) if ware]
        if spent <= 0 or len(wares) < len(items) or not _GOLD_IN_SHOPS.isdisjoint([*view.relics, *items]):
            return None
        if "Old Coin" in items or (removed and removed not in view.deck):
            return None
        names = [item_name(item) for item in items]
        if removed:
            wares.append(LoseCard(removed))
            names.append("a removal")
        buying = Choice(f"buying {listed(names)}", (LoseGold(spent), *wares))
        return self._judged(replace(view, options=(buying, Choice(f"keeping {spent:,} gold"))), Kind.SHOP, buying)

    def _ware(self, item: str) -> Outcome | None:
        if is_card(item):
            return GainCard(DECK_CARD[item]) if self._can_score(DECK_CARD[item]) else None
        if item in POTION_IDS:
            return GainPotion(item)
        return GainRelic(item) if item in self._relics and item != "PrismaticShard" else None

    def _which_card(self, view: View, task: ChangeCards, card: DeckCard) -> Judgement | None:
        kind = Kind.UPGRADE if task.purpose is Purpose.UPGRADE else Kind.REMOVAL
        view = replace(view, phase=Phase.DECK, options=tuple(self._selections(view, task)))
        return self._judged(view, kind, _selecting(task, card))

    def _judged(self, view: View, kind: Kind, taken: Option, why_not: str = "") -> Judgement | None:
        """None where the rebuilt deck lacks the card that the player chose."""
        names = list(map(option_name, view.options))
        if option_name(taken) not in names:
            return None
        *chances, passing = [0.0] * (len(names) + 1) if why_not else chances_after(self._reviewer.engine, view)
        options = list(map(ScoredOption, view.options, (100 * (chance - passing) for chance in chances)))
        answer = options[names.index(option_name(taken))]
        return Judgement(view.floor, kind, options, answer, self._reviewer, passing, why_not)

    def _selections(self, view: View, task: ChangeCards) -> list[Option]:
        scorable = [one for one in selections(task, view.deck) if self._can_score(one.card)]
        return distinct(sorted(scorable, key=lambda one: one.card))

    def _can_score(self, card: DeckCard) -> bool:
        return not why_unscorable([card], self._run.character, self._reviewer)


def _selecting(task: ChangeCards, card: DeckCard) -> Select:
    """A run file does not say which copy it was."""
    return Select(task.purpose, card, 0)
