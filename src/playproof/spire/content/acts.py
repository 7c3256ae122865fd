"""The measures of a climb."""

from typing import Final

ACT_FLOORS: Final = 17  # an act's last floor is its boss's chest
LAST_ACT: Final = 4  # the Heart's
TOP_ASCENSION: Final = 20
ACT_3_BOSS_FLOOR: Final = 3 * ACT_FLOORS - 1
