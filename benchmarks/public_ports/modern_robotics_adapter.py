"""The dynamics functions of ModernRobotics, with the link axis last as in the MATLAB code."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from ModernRobotics.packages.Python.modern_robotics import core

STACK_PARAMETERS = {"Mlist", "Glist", "Mtildelist", "Gtildelist"}


def adapt_link_axis(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return `function` with the last axis of each stack of matrices moved to the front."""

    def call_function(*arguments: Any) -> Any:
        bound = inspect.signature(function).bind(*arguments).arguments
        for name in STACK_PARAMETERS & bound.keys():
            bound[name] = np.moveaxis(np.atleast_3d(bound[name]), 2, 0)
        return function(**bound)

    return call_function


InverseDynamics = adapt_link_axis(core.InverseDynamics)
MassMatrix = adapt_link_axis(core.MassMatrix)
VelQuadraticForces = adapt_link_axis(core.VelQuadraticForces)
GravityForces = adapt_link_axis(core.GravityForces)
EndEffectorForces = adapt_link_axis(core.EndEffectorForces)
ForwardDynamics = adapt_link_axis(core.ForwardDynamics)
InverseDynamicsTrajectory = adapt_link_axis(core.InverseDynamicsTrajectory)
ForwardDynamicsTrajectory = adapt_link_axis(core.ForwardDynamicsTrajectory)
ComputedTorque = adapt_link_axis(core.ComputedTorque)
SimulateControl = adapt_link_axis(core.SimulateControl)
