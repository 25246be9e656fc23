"""How a setting is declared, and how a value is checked against its declaration."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from vfoa_ros.errors import VfoaError

Value = bool | int | float | str
V = TypeVar('V', bool, int, float, str)


@dataclass(frozen=True)
class Declaration:
    """All that is known about a setting.

    A number lies between ``low`` and ``high``, and a text is one of ``choices`` if there are any.
    The tuner fits the setting for the emission models in ``fitted_for``, within ``search``.
    ``advanced`` marks a setting that few users should touch. Whoever sets the setting that this one
    ``follows``, and does not set this one, gives both that value.
    """

    name: str
    default: Value
    help: str
    unit: str = ''
    low: float = 0.0
    high: float = 0.0
    choices: tuple[str, ...] = ()
    fitted_for: tuple[str, ...] = ()
    search: tuple[float, float] | None = None
    advanced: bool = False
    follows: str = ''

    def checked(self, value: object) -> Value:
        """Return the value in this setting's type, or raise ``VfoaError`` with the reason."""
        kind = type(self.default)
        if kind is float and isinstance(value, int | float) and not isinstance(value, bool):
            return float(self._within_range(value))
        if not isinstance(value, bool | int | str) or type(value) is not kind:
            raise VfoaError(f'{self.name} must be {_TYPE_NAMES[kind]}, not {value!r}')
        if type(value) is int:
            return self._within_range(value)
        if self.choices and value not in self.choices:
            raise VfoaError(f'{self.name} must be one of {", ".join(self.choices)}, not {value!r}')
        return value

    def _within_range(self, value: float) -> float:
        if not self.low <= value <= self.high:
            span = f'{self.low:g} and {self.high:g} {self.unit}'.rstrip()
            raise VfoaError(f'{self.name} must be between {span}, not {value}')
        return value


_TYPE_NAMES = {bool: 'true or false', int: 'a whole number', float: 'a number', str: 'text'}


def setting(default: V, help_text: str, **facts: Any) -> V:
    """Declare a dataclass field as a setting. ``facts`` are the other fields of Declaration."""
    return field(default=default, metadata={'help': help_text, **facts})
