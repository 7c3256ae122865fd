"""A ball's path from the dealer's hand to a pocket. The parameters are plausible, and fitted to no real wheel.

The equations on the rim have the form of Eichberger (2003), and those of the descent follow Small and Tse (2012).
Angles are in radians, measured the way the ball travels from the bowl's high side, where it is released.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from playproof.base.errors import InputError
from playproof.roulette.layouts import Floats

_GRAVITY = 9.81
_ROLLING = 5 / 7  # a rolling ball's share of the acceleration of a sliding one
_TICK = 0.004  # seconds
_THROWS, _ROTOR_SPEEDS = 1501, 41  # quantiles, over which the law is summed


@dataclass(frozen=True, kw_only=True)
class Physics:
    tilt: float = 0.0  # degrees
    launch_speed: float = 15.0  # radians a second
    launch_spread: float = 0.02  # of the ball's speed and of the rotor's, as a share
    drag: float = 0.022  # slows the ball by this times its speed squared
    friction: float = 0.12
    slope: float = math.radians(15)
    rim_radius: float = 0.33  # metres
    deflector_radius: float = 0.25
    rotor_radius: float = 0.2
    deflectors: int = 8
    deflector_cover: float = 0.4  # the share of their circle that they block
    deflected_fall: float = 0.25  # seconds from a deflector straight down to the rotor
    deflected_speed: float = 0.5  # the share of its speed that a deflected ball keeps
    rotor_speed: float = 2.0
    rotor_friction: float = 0.01
    fret_hit: float = 0.22  # the chance that the ball strikes a fret and does not skip it
    restitution: float = 0.45
    resting_speed: float = 0.6  # a ball this slow against the rotor stays in its pocket

    def __post_init__(self) -> None:
        if not 0 <= self.tilt <= 2:
            raise InputError(f"--tilt {self.tilt:g}: give an angle from 0 to 2 degrees.")
        if not 0 <= self.launch_spread <= 0.2:
            raise InputError(f"--launch-spread {self.launch_spread:g}: give a share from 0 to 0.2.")

    def travel(self, pockets: int) -> Floats:
        """The chance of each offset from the pocket that was passing when the ball was released."""
        time, angle, speed = self.descend(*self.leave_rim(self.launch_speed * self._errors(_THROWS)))
        rotor_speeds = self.rotor_speed * self._errors(_ROTOR_SPEEDS)[:, None]
        turned = rotor_speeds * time - self.rotor_friction * time**2 / 2
        landing = np.round((angle + turned) * pockets / math.tau).astype(np.int64) % pockets
        against_rotor = speed + rotor_speeds - self.rotor_friction * time
        strikes = np.ceil(np.log(self.resting_speed / against_rotor) / math.log(self.restitution)).clip(1)
        # Each strike comes after a geometric number of frets, and sums of offsets multiply their Fourier transforms.
        skip = np.fft.fft(np.eye(pockets)[1])
        to_next_strike = self.fret_hit * skip / (1 - (1 - self.fret_hit) * skip)
        spectrum = sum(
            np.fft.fft(np.bincount(landing[strikes == count], minlength=pockets)) * to_next_strike**count
            for count in np.unique(strikes).astype(int)
        )
        chances: Floats = np.fft.ifft(spectrum).real / landing.size
        return chances

    def leave_rim(self, launch_speeds: Floats) -> tuple[Floats, Floats, Floats]:
        """The time, angle and speed at which each ball becomes too slow to hold the rim."""
        time, angle, speed = np.zeros_like(launch_speeds), np.zeros_like(launch_speeds), launch_speeds.copy()
        tilt = math.radians(self.tilt)
        riding = np.ones(len(speed), bool)
        while riding.any():
            pull = _ROLLING * _GRAVITY * tilt / self.rim_radius * np.sin(angle)
            change = (pull - self._braking(speed)) * _TICK * riding
            angle += (speed + change / 2) * _TICK * riding
            speed += change
            time += _TICK * riding
            riding &= speed**2 > _GRAVITY / self.rim_radius * np.tan(self.slope + tilt * np.cos(angle))
        return time, angle, speed

    def descend(self, time: Floats, angle: Floats, speed: Floats) -> tuple[Floats, Floats, Floats]:
        """The time, angle and speed at which each ball reaches the rotor, past the deflectors or off one."""
        radius, inward = np.full_like(time, self.rim_radius), np.zeros_like(time)
        deflected = np.zeros(len(time), bool)
        while (falling := (radius > self.rotor_radius) & ~deflected).any():
            tick, above = _TICK * falling, radius > self.deflector_radius
            inward = inward + (_GRAVITY * math.sin(self.slope) - radius * speed**2 * math.cos(self.slope)) * tick
            radius = np.minimum(radius - inward * tick, self.rim_radius)
            inward = inward.clip(0)
            time, angle, speed = time + tick, angle + speed * tick, speed - self._braking(speed) * tick
            in_line = angle * self.deflectors / math.tau % 1 < self.deflector_cover
            deflected |= above & (radius <= self.deflector_radius) & in_line
        return time + deflected * self.deflected_fall, angle, np.where(deflected, self.deflected_speed, 1) * speed

    def _braking(self, speed: Floats) -> Floats:
        braking: Floats = self.drag * speed**2 + self.friction
        return braking

    def _errors(self, count: int) -> Floats:
        return np.array([1 + self.launch_spread * NormalDist().inv_cdf((i + 0.5) / count) for i in range(count)])
