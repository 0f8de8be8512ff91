"""Second-order smoothing: a value that chases a target as if on a damped spring.

It solves y + k1 y' + k2 y'' = x + k3 x', in the form that t3ssel8r made popular.
"""

import math

from tussock.motion.kernel import kernel


@kernel
def smooth(
    value: float,
    velocity: float,
    target: float,
    target_velocity: float,
    frequency: float,
    damping: float,
    response: float,
    dt: float,
) -> tuple[float, float]:
    """The value and its velocity after `dt`.

    `frequency` is in Hz. `damping` below 1 rings. `response` below 0 winds up first, and above 1 overshoots.
    """
    omega = 2.0 * math.pi * frequency
    k1, k3 = 2.0 * damping / omega, response * damping / omega
    k2 = max(1.0 / (omega * omega), 0.5 * dt * (dt + k1), dt * k1)  # any less and long ticks are unstable
    velocity += dt * (target + k3 * target_velocity - value - k1 * velocity) / k2
    return value + dt * velocity, velocity
