"""The duel: an attacker and a defender choose branches of a tree in turn, and the leaf that they reach
is the damage. The attacker wants much of it, and the defender little.

A side wins if it does at least as well as best play guarantees, so a correct search always wins. The
arena also counts the leaves that you read: pruning is the point.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from .rng import Rng


class Duellist(ABC):
    """A strategy for the duel. Each seat of each game gets a new object, made without arguments."""

    __slots__ = ()

    def enter_game(self, number: int, game: DuelStatus) -> None:
        """Called once, at the start. `number` is your seat: 0 attacks, and 1 defends."""

    @abstractmethod
    def choose(self, game: DuelStatus, rng: Rng) -> int:
        """Called on each of your turns. Return a branch of the current node, from 0. Any other loses."""


class DuelStatus:
    """The whole tree, and the node that the game has reached. Each turn brings a new status.

    Nodes are counted from 0 in each level. Child `c` of node `n` is node `n * branches + c`.
    """

    __slots__ = ("_branches", "_depth", "_leaves", "_level", "_node", "_range", "_read")

    def __init__(self, branches: int, leaves: Sequence[int]) -> None:
        """Makes the root of a tree for your own tests. The leaves must fill a level.

            DuelStatus(branches=2, leaves=[3, 5, 2, 9]).after(1)
        """
        depth = next((depth for depth in range(1, 64) if branches**depth == len(leaves)), 0)
        if branches < 1 or not depth:
            raise ValueError(f"the number of leaves must be a power of {branches}, but it is {len(leaves)}")
        self._depth = depth
        self._branches = branches
        self._level = 0
        self._node = 0
        self._range = (min(leaves), max(leaves))
        self._leaves: Sequence[int] = tuple(leaves)
        # The count is in a list, so that the statuses that `after` makes can share it.
        self._read = [0]

    def after(self, branch: int) -> DuelStatus:
        """The status after this branch is chosen. The two share their count of leaves read."""
        status = DuelStatus.__new__(DuelStatus)
        status._depth = self._depth
        status._branches = self._branches
        status._level = self._level + 1
        status._node = self.child(self._node, branch)
        status._range = self._range
        status._leaves = self._leaves
        status._read = self._read
        return status

    def depth(self) -> int:
        """The level of the leaves. The root is level 0."""
        return self._depth

    def branches(self) -> int:
        """How many children each inner node has."""
        return self._branches

    def level(self) -> int:
        """The current node's level."""
        return self._level

    def node(self) -> int:
        """The current node, counted from 0 in its level."""
        return self._node

    def is_attackers_turn(self) -> bool:
        """The attacker moves at even levels."""
        return self._level % 2 == 0

    def child(self, node: int, branch: int) -> int:
        """The node that a branch leads to, one level down."""
        return node * self._branches + branch

    def range(self) -> tuple[int, int]:
        """The least and the greatest damage that a leaf may hold."""
        return self._range

    def leaf(self, index: int) -> int:
        """The damage at a node of the last level, or 0 if there is no such leaf. Each call is counted."""
        self._read[0] += 1
        return self._leaves[index] if 0 <= index < len(self._leaves) else 0

    def leaves_read(self) -> int:
        """How often `leaf` was called in this turn."""
        return self._read[0]

    def __repr__(self) -> str:
        return (
            f"DuelStatus(depth={self._depth}, branches={self._branches}, level={self._level}, "
            f"node={self._node}, leaves_read={self.leaves_read()})"
        )
