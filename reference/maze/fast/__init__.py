"""The fast solver. It shares no search code with the plain one; docs/solvers.md says why each shortcut is sound."""

from reference.maze.fast.effort import count_states
from reference.maze.fast.solver import least_time, shortest_route

__all__ = ["count_states", "least_time", "shortest_route"]
