"""`playproof spire advise`"""

from typing import TYPE_CHECKING, Annotated

from playproof.base.errors import InputError
from playproof.base.files import expand
from playproof.cli.common import Json, option, print_json, quick_imports
from playproof.spire.series import SpireGame, is_about_sequel

if TYPE_CHECKING:
    from playproof.spire.advice.adviser import Adviser
    from playproof.spire.advice.answer import Advice, Route
    from playproof.spire.advice.typed import Typed

Names = list[str] | None  # a flag that is given again adds to its list


def advise(
    *,
    deck: Annotated[Names, option("--deck", "CARDS", "Such as 'starter, 2x Deadly Poison, Footwork+'.")] = None,
    offer: Annotated[Names, option("--offer", "CARDS", "Rank these cards, relics, potions or keys.")] = None,
    shop: Annotated[Names, option("--shop", "WARES", "Rank wares, such as 'Kunai 250, removal 75'.")] = None,
    upgrade: Annotated[bool, option("--upgrade", None, "Rank the deck's upgrades.")] = False,
    remove: Annotated[bool, option("--remove", None, "Rank the deck's removals.")] = False,
    rest: Annotated[bool, option("--rest", None, "Rank resting, each upgrade, and the rest of a campfire.")] = False,
    event: Annotated[str | None, option("--event", "NAME", "Rank an event's choices, such as 'Big Fish'.")] = None,
    neow: Annotated[
        Names, option("--neow", "BLESSINGS", "Rank these, such as '100 gold, curse for a rare relic, boss swap'.")
    ] = None,
    route: Annotated[bool, option("--route", None, "Rank the rooms ahead, and draw the path. Needs --seed.")] = False,
    state: Annotated[str | None, option("--state", "FILE", "An autosave, a run file or a mod's message.")] = None,
    engine: Annotated[
        str | None, option("--engine", "ENGINE", "Any. [default: champion and expert; in game 2, human]")
    ] = None,
    relics: Annotated[Names, option("--relics", "RELICS", "All the relics and keys held. [default: starter]")] = None,
    potions: Annotated[Names, option("--potions", "POTIONS", "The potions held. [default: not known]")] = None,
    seed: Annotated[str | None, option("--seed", "SEED", "As the game shows it, for the map and the boss.")] = None,
    room: Annotated[
        int | None, option("--room", "N", "Which of the floor's rooms is yours, from the left.", min=1, max=7)
    ] = None,
    floor: Annotated[
        int | None, option("--floor", "N", "The floor. [default: guessed from the deck]", min=0, max=57)
    ] = None,
    hp: Annotated[str | None, option("--hp", "HP", "The HP, such as 40 or 40/70. [default: full]")] = None,
    gold: Annotated[
        int | None, option("--gold", "N", "Gold held. [default: 99, or enough for any ware]", min=0, max=99_999)
    ] = None,
    boss: Annotated[str | None, option("--boss", "BOSS", "This act's boss. [default: any]")] = None,
    character: Annotated[
        str | None, option("--character", "NAME", "Any character. [default: whose cards they are]")
    ] = None,
    ascension: Annotated[
        int | None, option("--ascension", "LEVEL", "Ascension level. [default: 0]", min=0, max=20)
    ] = None,
    acts: Annotated[
        int | None,
        option("--acts", "N", "Acts that a win takes; 4 is the Heart. [default: 3; for an A20 file, 4]", min=1, max=4),
    ] = None,
    game: Annotated[
        SpireGame | None, option("--game", None, "Slay the Spire 1 or 2. [default: by --engine or --character, or 1]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rank the options of any decision, with reasons."""
    with quick_imports():
        import msgspec

        from playproof.spire.advice.adviser import Adviser
        from playproof.spire.advice.typed import Typed

    typed = Typed(
        deck=_joined(deck),
        offer=_joined(offer),
        shop=_joined(shop),
        upgrade=upgrade,
        remove=remove,
        rest=rest,
        event=event,
        neow=_joined(neow),
        route=route,
        potions=_joined(potions),
        seed=seed,
        room=room,
        relics=_joined(relics),
        floor=floor,
        hp=hp,
        gold=gold,
        boss=boss,
        character=character,
        ascension=ascension,
        acts=acts,
    )
    _refuse_mixed(typed, state)
    if is_about_sequel(engine, game, character):
        advice = _on_sequel(typed, state, engine)
    elif state is not None:
        advice = _on_state(state, typed, Adviser(engine, acts))
    else:
        advice = Adviser(engine).on_typed(typed)
    if as_json:
        print_json(msgspec.to_builtins(advice))
    else:
        with quick_imports():
            from playproof.report import show
            from playproof.spire.advice.report import blocks

        show(*blocks(advice))
        if advice.route:
            _draw(advice.route)


def _draw(route: "Route") -> None:
    from playproof.base.console import plain_console, writing_stdout
    from playproof.spire.terminal.maps import route_lines

    with writing_stdout():
        plain_console().print("", *route_lines(route), sep="\n", soft_wrap=True)


def _joined(lists: Names) -> str | None:
    return ",".join(lists) if lists else None


def _refuse_mixed(typed: "Typed", state: str | None) -> None:
    from playproof.spire.advice.typed import QUESTIONS

    asked = [flag for flag in typed.flags if flag in QUESTIONS]
    if state is None and not asked:
        raise InputError(f"Nothing is asked. Give {', '.join(QUESTIONS)} or --state.")
    if len(asked) > 1:
        raise InputError(f"{' and '.join(asked)} are different questions. Give one of them.")


def _on_state(state: str, typed: "Typed", adviser: "Adviser") -> "Advice":
    from playproof.spire.advice.states import advice_on_file

    path, *others = expand([state])
    if others:
        raise InputError(f"{state}: {len(others) + 1} files match, and advice is for one state. Name one file.")
    return advice_on_file(path, typed, adviser)


def _on_sequel(typed: "Typed", state: str | None, engine: str | None) -> "Advice":
    from playproof.spire.advice.typed import FIRST_GAME_ONLY
    from playproof.spire.sequel import advising

    if refused := ["--state"] if state is not None else [flag for flag in typed.flags if flag in FIRST_GAME_ONLY]:
        raise InputError(f"A model of Slay the Spire 2 ranks a typed --offer only. Leave out {', '.join(refused)}.")
    return advising.advise(engine, typed)
