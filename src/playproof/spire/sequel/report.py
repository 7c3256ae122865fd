"""Results on Slay the Spire 2 as the paragraphs and tables of the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playproof.base.text import counted, interval_text
from playproof.report import Block, Table
from playproof.spire.history.sequel.situation import shown
from playproof.spire.sequel.tiers import RUNS_TO_RANK, Tier

if TYPE_CHECKING:
    from playproof.spire.sequel.scoring import Baseline, Scorecard
    from playproof.spire.training.scoring import Agreement

_BASELINES = {"guessing": "guessing", "pick-rate": "a table of pick rates", "start": "the starting model"}
_NAMES_SHOWN = 5


def scorecard_blocks(card: "Scorecard") -> list[Block]:
    def cells(one: "Agreement | Baseline") -> list[str]:
        return [f"{one.accuracy:.1%}", interval_text(one.interval, ".1%"), f"{one.log_loss:.3f}"]

    own = card.overall
    columns = ["Accuracy", "95% interval", "Log loss"]
    rivals = [[_BASELINES[name].capitalize(), *cells(one)] for name, one in card.baselines.items()]
    blocks: list[Block] = [
        f"It agrees with {own.accuracy:.1%} of {own.picks:,} picks that it has not seen"
        f" ({interval_text(own.interval, '.1%')}). That is taste, and need not be what wins.",
        *(_verdict(_BASELINES[name], one) for name, one in card.baselines.items()),
        Table(["", *columns], [["The model", *cells(own)], *rivals]),
    ]
    characters = {shown(character): one for character, one in card.by_character.items()}
    for heading, parts in (("Character", characters), ("Source", card.by_source)):
        if len(parts) > 1:
            rows = [[name, f"{one.runs:,}", f"{one.picks:,}", *cells(one)] for name, one in parts.items()]
            blocks.append(Table([heading, "Runs", "Picks", *columns], rows))
    if card.cross_validated_runs:
        blocks.append(f"Training runs, each scored by a fit that left it out: {card.cross_validated_runs:,}.")
    if card.training_runs_left_out:
        blocks.append(f"Left out {counted(card.training_runs_left_out, 'run')} that it learnt from.")
    if card.other_characters_picks:
        blocks.append(f"Left out {counted(card.other_characters_picks, 'pick')} of characters that it never learnt.")
    if card.unknown_cards:
        names = ", ".join(map(shown, card.unknown_cards[:_NAMES_SHOWN]))
        blocks.append(f"Cards new to it, scored as an average card: {len(card.unknown_cards):,}, such as {names}.")
    return blocks


def tier_blocks(tiers: Sequence[Tier]) -> list[Block]:
    """With a row for Skip where the scores turn negative."""
    ranked, others = [tier for tier in tiers if tier.ranked], [tier for tier in tiers if not tier.ranked]
    columns = ["Card", "Character", "Score", "95% interval", "Taken", "Runs"]
    rows: list[list[object]] = [[rank, *_cells(tier)] for rank, tier in enumerate(ranked, 1)]
    if rows:
        rows.insert(sum(tier.score >= 0 for tier in ranked), ["", "(Skip)", "", "0.00", "", "", ""])
    above, below = sum(tier.interval[0] > 0 for tier in ranked), sum(tier.interval[1] < 0 for tier in ranked)
    unranked = f"Not ranked: other characters' cards, and those offered in fewer than {RUNS_TO_RANK} runs"
    return [
        "A score is the mean log odds that the card is taken over Skip. Runs are those that offered it.",
        f"Of {len(ranked):,} ranked cards, the intervals put {above:,} above Skip and {below:,} below it,"
        f" and leave {len(ranked) - above - below:,} open.",
        Table(["Rank", *columns], rows),
        Table(columns, list(map(_cells, others)), unranked),
    ]


def _cells(tier: Tier) -> list[str]:
    figures = f"{tier.score:+.2f}", interval_text(tier.interval, "+.2f"), f"{tier.taken:,} of {tier.offered:,}"
    return [shown(tier.id), shown(tier.character), *figures, f"{tier.runs:,}"]


def _verdict(rival: str, one: "Baseline") -> str:
    low, high = (100 * end for end in one.lead_interval)
    lead = f"{100 * one.lead:+.1f} points ({low:+.1f} to {high:+.1f})"
    if one.verdict == "not settled":
        return f"These runs do not settle whether it beats {rival}: {lead}."
    return f"It is {one.verdict} than {rival}: {lead}."
