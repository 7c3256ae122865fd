"""Every setting of the training of the search's two networks."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Descent:
    rate: float
    batch_size: int
    epsilon: float = 3e-4  # Adam's: large, so that a rare card's row moves by its evidence and not by a full step
    final_rate_share: float = 0.05  # the rate falls to this share of itself
    weight_decay: float = 0.03
    averaging: float = 0.007  # each step's part in the average of the weights, which plays and is saved


@dataclass(frozen=True)
class Settings:
    rounds: int = 900
    fights: int = 2000  # played in each round
    beam_width: int = 2
    exploring: float = 0.06  # the share of turns that start with a random action; three times that of first turns
    replay_rounds: int = 250  # kept to train on again
    replayed_rounds: int = 3  # of those, drawn to join each new round. With more, the network learns fights by heart
    start_share: float = 0  # the starting weights' part in what is saved

    network: Descent = Descent(rate=0.005, batch_size=1024)
    td_lambda: float = 0.55  # how far a target looks past the next turn's estimate
    hp_weight: float = 0.6  # in the loss, against 1 for surviving
    potion_weight: float = 0.2

    ranker: Descent = Descent(rate=0.005, batch_size=128, averaging=0.02)
    surveyed_fights: int = 50  # in each round, for the ranker
    survey_width: int = 24

    act_shares: tuple[float, ...] = (0.34, 0.3, 0.24, 0.12)  # of the fights sampled
    kind_shares: tuple[float, ...] = (0.45, 0.28, 0.27)  # hallway, elite and boss
    source_shares: tuple[float, ...] = (0.2, 0.25, 0.5, 0.05)  # decks: the public's, experts', own and starting
    character_shares: tuple[float, ...] = (0.23, 0.35, 0.22, 0.2)  # the Silent's fights are the hardest to judge
    own_shards: int = 40  # the latest of self-play, for the agent's own decks
    top_ascension_share: float = 0.65
    varied_share: float = 0.6  # of decks, which gain and lose a few cards and relics at random

    # An upset is a fight lost that looked safe after its first turn. It is played again, once for each rematch.
    safe_from: float = 0.8
    rematches: int = 7
    rematch_share: float = 0.2  # at most, of a round


CONTINUING = Settings(
    replay_rounds=0,
    start_share=0.5,
    network=replace(Settings.network, rate=0.0015, averaging=0.001),
    ranker=replace(Settings.ranker, rate=0.0008, averaging=0.002),
)
"""For a network that has been trained before. With replay, its loss on unseen fights rises."""
