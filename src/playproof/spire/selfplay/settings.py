"""The settings of self-play. A model's file holds those that it was trained with."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Exploration:
    """On a wild floor, choices are random and the run is shaken. No position is judged by what follows from one."""

    wild_floors: float = 0.05  # the share of floors that are wild
    wild_events: float = 0.14  # that of ? rooms, whose options are many and each rare
    wild_chests: float = 0.2  # that of bosses' chests
    wild_starts: float = 0.3  # that of Neow's floor
    random_choices: float = 0.5  # the share of a wild floor's choices that are random
    forks_at_foot: tuple[float, ...] = (0, 0.15, 0.3, 0.4)  # by act: the chance that a run forks, at Ascension 20
    forks_at_boss: tuple[float, ...] = (0, 0.25, 0.7, 0)  # the same at the boss's door
    shakes_of_a_fork: int = 4
    borrowed_starts: float = 0.08  # the share of runs that start from a recorded position, where some are given


NO_EXPLORATION = Exploration(
    wild_floors=0,
    wild_events=0,
    wild_chests=0,
    wild_starts=0,
    forks_at_foot=(0, 0, 0, 0),
    forks_at_boss=(0, 0, 0, 0),
    borrowed_starts=0,
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    block_size: int = 48  # runs that one worker plays side by side
    first_round: int = 4  # blocks between two updates of the model; it grows with the runs played
    round_share: float = 0.08  # a round is this share of all the runs so far, until it fills a shard
    late_round_share: float = 0.008  # and never less than this share of the job's, so that it can use a cluster
    shard_size: int = 12  # in blocks, at most
    first_generation: int = 3  # rounds before the first gate; each later generation has twice as many
    largest_generation: int = 24  # where the doubling stops
    gate_share: float = 0.12  # the gate's seeds, as a share of the generation's runs
    calibration_spreads: tuple[float, ...] = (0.2, 0.5, 0.5)  # the prior's, for the slope and the two shifts
    last_start: float = 0.85  # the share of a time budget after which no generation begins

    top_share: float = 0.84  # of runs, at the top of both ranges: ascensions and acts
    bottom_share: float = 0.1  # at the lowest ascension; the rest are spread evenly
    default_search_share: float = 0.06  # of blocks; the others have the `fast` search
    teacher_runs: int = 400  # of each character, in which the starting engine picks the cards
    rules_runs: int = 4000  # a new model leaves its other choices to the rules in a share of blocks, until so many
    exploration: Exploration = Exploration()

    window_share: float = 0.6  # of the shards, the latest, that are trained on
    smallest_window: int = 20  # in shards
    replayed_shards: int = 9  # drawn from the window to join each new shard, while steps are scarcer than runs
    late_replayed_shards: int = 2  # for a model that has had its steps. With more, it learns runs by heart
    late_replay_runs: int = 60_000  # that is a model of so many runs
    second_pass_runs: int = 20_000  # until so many, each shard has a second pass
    batch_size: int = 1024  # positions in a training step
    learning_rate: float = 0.0018  # at the start
    half_rate_runs: int = 60_000  # the rate falls as a root, and has halved after so many runs
    epsilon: float = 1e-4  # Adam's: large, so that a rare card's row moves by its evidence and not by a full step
    averaging: float = 12  # the model that plays is a running mean of the weights, over one in so many of the steps
    td_lambda: float = 0.82  # how far a target looks past the next floor's estimate
    precision_power: float = 0.85  # a stage's loss is weighted by this power of its targets' precision
    fight_weight: float = 1.0  # of the fight head's loss, beside the value's
    value_into_trunk: float = 0.8  # the share of the value's gradient that reaches the trunk, in the end
    half_trust_runs: int = 60_000  # it starts at 0, and is halfway after so many runs

    weight_decay: float = 0.25  # AdamW's, at the start
    table_decay: float = 0.6  # that of each card's and relic's own row, as against the rows of its traits
    own_card_decay: float = 40  # that of a card's columns that bypass the trunk, which only endings teach
    own_relic_decay: float = 4  # the same for a relic, which does more outside fights
    half_decay_runs: int = 8000  # all four fall, and have halved after so many runs

    hidden_details: float = 0.12  # the share of positions whose map, keys and counters are hidden in training
    hidden_belt: float = 0.7  # of those, the share whose potions are hidden too
    hidden_boss: float = 0.06
    hidden_foe: float = 0.12  # the share of fights of which the fight head is told only the pool
    outlook_runs: int = 2000  # the value head reads the fight head's forecasts after so many runs
    trunk_blocks: tuple[int, ...] = (0, 8000, 30_000)  # the trunk gains a residual block after so many runs
    value_blocks: tuple[int, ...] = (0, 0, 30_000)
    fight_blocks: tuple[int, ...] = (0, 8000)


DEFAULTS = Settings()
