"""What a learner can move. A control is a description: it holds no state and draws nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any


class Refused(ValueError):
    """A setting that an explorer cannot show. The message tells the learner why."""


@dataclass(frozen=True)
class Control:
    """A labelled value, and the positions at which it stops.

    Attributes
    ----------
    label : str
        Shown beside the control, and its name for screen readers.
    value
        Its value when the explorer opens.
    stops : sequence
        Its positions, in order.
    when : mapping
        Show it only while each of these other controls has one of the listed values.
    """

    label: str
    value: Any
    stops: Sequence[Any]
    _: KW_ONLY
    when: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def read(self, given: Any) -> Any:
        """Return the value that `given`, which may be typed text, stands for."""
        for stop in self.stops:
            if given == stop:
                return stop
        raise Refused(f"{self.label} must be one of {', '.join(self.written_stops)}.")

    def write(self, value: Any) -> str:
        """Return a value as the learner sees it."""
        return str(value)

    @property
    def written_stops(self) -> list[str]:
        """The stops as the learner sees them."""
        return [self.write(stop) for stop in self.stops]

    def in_use(self, values: Mapping[str, Any]) -> bool:
        """Say whether the control is shown at this setting of all the controls."""
        return all(values[name] in wanted for name, wanted in self.when.items())


class Menu(Control):
    """A drop-down list of texts."""

    kind = "menu"


@dataclass(frozen=True)
class Slider(Control):
    """A slider, with a field that takes any number from its first stop to its last.

    Attributes
    ----------
    only_stops : bool
        Refuse the numbers between the stops, as for a count.
    """

    kind = "slider"
    only_stops: bool = field(default=False, kw_only=True)

    def read(self, given: Any) -> Any:
        low, high = self.stops[0], self.stops[-1]
        wanted = f"{self.label} must be a number from {low:g} to {high:g}"
        try:
            number = float(str(given).replace("−", "-")) + 0.0  # Adding 0 turns -0 into 0.
        except ValueError:
            raise Refused(f"{wanted}, written like {self.value:g}.") from None
        if self.only_stops:
            return super().read(number)
        if not low <= number <= high:
            raise Refused(f"{wanted}.")
        return number

    def write(self, value: Any) -> str:
        return f"{value:.15g}"


def between(low: float, high: float, step: float) -> list[float]:
    """Return evenly spaced stops, with both ends, as the decimals that one would type."""
    return [round(low + k * step, 10) + 0.0 for k in range(round((high - low) / step) + 1)]
