"""Declarations as ROS parameters, each with its description, range and check."""

from collections.abc import Callable, Iterable
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter

from vfoa_ros.errors import VfoaError
from vfoa_ros.model.settings import Declaration


def overrides(node: Node) -> dict[str, Any]:
    """All parameters that the node was started with, declared or not."""
    # rclpy has no public way to see a misspelt one.
    given = {name: parameter.value for name, parameter in node._parameter_overrides.items()}
    if given.get('pose_axes') is True:  # To ROS, a bare y means yes.
        given['pose_axes'] = 'y'
    return given


def declare(node: Node, declaration: Declaration, *, read_only: bool = False) -> Any:
    """Declare a parameter and return its value, or raise ``VfoaError`` if that is wrong."""
    value = declaration.checked(overrides(node).get(declaration.name, declaration.default))
    descriptor = _describe(declaration)
    descriptor.read_only = read_only
    return node.declare_parameter(declaration.name, value, descriptor, ignore_override=True).value


def on_change(node: Node, apply: Callable[[dict[str, Any]], None]) -> None:
    """Pass new values to ``apply``, which refuses them by raising ``VfoaError``."""

    def answer(parameters: Iterable[Parameter]) -> SetParametersResult:
        try:
            apply({each.name: each.value for each in parameters})
        except (VfoaError, OSError) as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    node.add_on_set_parameters_callback(answer)


def _describe(declaration: Declaration) -> ParameterDescriptor:
    unit = f' Unit: {declaration.unit}.' if declaration.unit else ''
    descriptor = ParameterDescriptor(description=declaration.help + unit)
    low, high = declaration.low, declaration.high
    if type(declaration.default) is float:
        span = FloatingPointRange(from_value=float(low), to_value=float(high))
        descriptor.floating_point_range = [span]
        descriptor.dynamic_typing = True  # People type 10 for 10.0.
    elif type(declaration.default) is int:
        descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
    elif declaration.choices:
        descriptor.additional_constraints = f'One of {", ".join(declaration.choices)}'
    return descriptor
