"""Commands for every screen outside a fight, by the agent's pick engine and policy."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

from playproof.spire.agent.driver import Agent
from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.protocol import choices, holdings
from playproof.spire.protocol.commands import Button, Choose, Command
from playproof.spire.protocol.messages import NEOW_EVENT, GameState, ScreenType
from playproof.spire.protocol.rebuild import events
from playproof.spire.protocol.rebuild.memory import Memory, selections
from playproof.spire.protocol.rebuild.runs import SeenRun, known_cards
from playproof.spire.protocol.views import chest_of, grid_task, takes_of
from playproof.spire.run import chests, outcomes
from playproof.spire.run.campfire import Campfire
from playproof.spire.run.climb import Crossroads
from playproof.spire.run.deck import RemoveCards, Selection
from playproof.spire.run.map import Map, Node
from playproof.spire.run.neow import Neow
from playproof.spire.run.options import Buy, Choice, Flip, PickCard, Purpose, Select, Take, Travel
from playproof.spire.run.outcomes import GainCard, GainKey, GainPotion
from playproof.spire.run.potions import belt_options
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import CardOffer, Rewards
from playproof.spire.run.shop import Shop, removal_price
from playproof.spire.run.state import Key, Option, Outcome, RunState, Screen

_MAX_REMOVALS = 40


class ScreenHandler:
    """One message's screen. `usable` says whether the game can be expected to take a command."""

    def __init__(
        self, game: GameState, run: SeenRun, memory: Memory, agent: Agent, usable: Callable[[Command], bool]
    ) -> None:
        self._game, self._run, self._memory, self._agent, self._usable = game, run, memory, agent, usable
        self._shown, self._floor = game.screen_state, memory.floor

    def command(self) -> Command | None:
        """None on a screen that is not understood."""
        match self._game.screen_type:
            case ScreenType.EVENT:
                return self._event()
            case _ if choices.is_interlude(self._game):
                return Button.PROCEED
            case ScreenType.MAP:
                return self._ask(Crossroads()) if len(self._game.choice_list) > 1 else self._only_way()
            case ScreenType.COMBAT_REWARD:
                return self._rewards()
            case ScreenType.CARD_REWARD:
                return self._offer(library=False)
            case ScreenType.GRID:
                return self._grid()
            case ScreenType.REST:
                self._run.keys -= {Key.RUBY} if "recall" in self._shown.rest_options else set()
                return self._ask(Campfire())
            case ScreenType.CHEST if self._game.room_type != "TreasureRoomBoss":
                return self._ask(chest_of(self._game))
            case ScreenType.CHEST | ScreenType.SHOP_ROOM:
                entered, self._floor.entered = self._floor.entered, True
                return Button.PROCEED if entered else Choose(0)
            case ScreenType.BOSS_REWARD:
                self._floor.entered = True
                return self._ask(chests.BossChest(tuple(one.id for one in self._shown.relics if one.id in RELICS)))
            case ScreenType.SHOP_SCREEN:
                return self._shop()
        return None

    def _ask(self, screen: Screen, indices: Mapping[Option, int] | None = None) -> Command | None:
        """`indices` takes the place of the screen's own options."""
        run = self._run
        run.agenda = [screen]
        own: Sequence[Option] = screen.options(run) if indices is None else list(indices)
        pressed = {option: Choose(index) for option, index in (indices or {}).items()}
        commands: dict[Option, Command] = {}
        for option in (*own, *belt_options(run, screen.phase)):
            command = pressed.get(option) or choices.command_for(self._game, own, option)
            if command and self._usable(command):
                commands[option] = command
        if commands.keys().isdisjoint(own):
            return None
        run.offered = _seeking_the_key(run.map, commands)
        option = self._agent.choose(run)
        self._remember(option)
        return commands.get(option)

    def _remember(self, option: Option) -> None:
        memory, floor, gains = self._memory, self._floor, list[Outcome]()
        match option:
            case Travel(node):
                memory.act.place, memory.act.heading_for = (node.x, node.y), node.room
            case Flip(_, card):
                floor.face_up = card
            case PickCard(card, bowl) if situation := self._run.situation():
                memory.earlier += (situation.answered(card),)
                floor.offers_skipped += floor.row_open and card is None and not bowl
                floor.row_open = False
            case Select(Purpose.BOTTLE, _, index):
                memory.bottled |= {known_cards(self._game)[index].uuid}
            case Choice(_, happenings):
                gains += happenings
                floor.pages, floor.chosen_on = list(events.branches(happenings, self._run)), self._game
            case Take(gain) | Buy(gain):
                gains.append(gain)
                memory.removals_bought += isinstance(gain, RemoveCards)
        if gains:
            floor.task = next(selections(gains), None)
            memory.keys |= {gain.key for gain in gains if isinstance(gain, GainKey)}

    def _only_way(self) -> Command:
        nodes = [node for node in self._run.map.nodes() if any(node[:2] == (n.x, n.y) for n in self._shown.next_nodes)]
        if nodes and not self._shown.boss_available:
            self._remember(Travel(nodes[0]))
        return Choose(0)

    def _event(self) -> Command | None:
        game, floor, event = self._game, self._floor, self._shown.event_id
        if floor.chosen_on is None:
            expected = events.first_pages(event, self._run)
        else:
            expected = events.likeliest_first(floor.pages, floor.chosen_on, game)
        if choices.is_interlude(game):
            # The game has pages that only tell a story. A declared page of one choice is passed with them.
            if expected and len(expected[0].page.choices) == 1:
                self._remember(expected[0].page.choices[0])
            return Choose(0)
        if event == events.MATCH_AND_KEEP:
            return self._ask(outcomes.Choose(()), events.flips(game, floor.face_up))
        return self._ask(
            Neow(()) if event == NEOW_EVENT else outcomes.Choose(()), events.buttons(game, self._run, expected)
        )

    def _rewards(self) -> Command | None:
        """The rows of cards are opened last, once each, since a skipped one stays on the screen."""
        rows = self._shown.rewards
        command = self._ask(Rewards(takes_of(self._game)))
        unopened = [index for index, row in enumerate(rows) if row.reward_type == "CARD"][self._floor.offers_skipped :]
        self._floor.row_open = command is Button.PROCEED and bool(unopened)
        return Choose(unopened[0]) if self._floor.row_open else command

    def _offer(self, *, library: bool) -> Command | None:
        cards = tuple(holdings.deck_card(card) for card in self._shown.cards if card.id in CARDS)
        if not cards:
            self._floor.offers_skipped += self._floor.row_open
            return None
        return self._ask(_Offer(cards, library or not self._shown.skip_available, self._shown.bowl_available))

    def _grid(self) -> Command | None:
        shown, deck = self._shown, known_cards(self._game)
        if shown.confirm_up or 0 < shown.num_cards <= len(shown.selected_cards):
            return Button.PROCEED
        waiting = {card.uuid for card in shown.cards} - {card.uuid for card in shown.selected_cards}
        eligible = [index for index, card in enumerate(deck) if card.uuid in waiting]
        if not eligible:
            return self._offer(library=True)
        task, places = grid_task(self._game, self._memory) or RemoveCards(), [card.uuid for card in shown.cards]
        selects = (Select(task.purpose, self._run.deck[index], index) for index in eligible)
        return self._ask(Selection(task, tuple(eligible)), {one: places.index(deck[one.index].uuid) for one in selects})

    def _shop(self) -> Command | None:
        self._floor.entered, run = True, self._run
        for bought in (self._memory.removals_bought, *range(_MAX_REMOVALS)):  # a run may have been joined late
            run.removals_bought = bought
            if removal_price(run) == self._shown.purge_cost:
                self._memory.removals_bought = bought
                break
        wares = choices.wares(self._game)
        stock = tuple(ware for ware in wares if _is_known(ware.item) and not isinstance(ware.item, RemoveCards))
        return self._ask(Shop(stock, self._shown.purge_available))


class _Offer(CardOffer, frozen=True):
    """The screen has the last word on what the eggs and Singing Bowl do."""

    bowl: bool = False

    def _has_bowl(self, run: RunState) -> bool:
        return self.bowl

    def _shown(self, run: RunState) -> tuple[DeckCard, ...]:
        return self.cards


def _is_known(gain: Outcome | None) -> bool:
    match gain:
        case GainCard(card):
            return card.id in CARDS
        case GainRelic(relic):
            return relic in RELICS
        case GainPotion(potion):
            return potion in POTIONS
    return True


def _seeking_the_key(act_map: Map, options: Collection[Option]) -> tuple[Option, ...]:
    """Without the rooms that lead past fewer of the elites that may burn. The agent would take any one to be enough."""

    @cache
    def most_elites(node: Node) -> int:
        return node.burning + max(map(most_elites, act_map.after(node)), default=0)

    elites = {option: most_elites(option.node) for option in options if isinstance(option, Travel)}
    return tuple(option for option in options if option not in elites or elites[option] == max(elites.values()))
