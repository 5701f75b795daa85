"""The fast solver, which shares no search code with the plain one. docs/internals/solvers.md proves its shortcuts."""

from reference.maze.fast.effort import count_states
from reference.maze.fast.solver import least_time, shortest_route

__all__ = ["count_states", "least_time", "shortest_route"]
