"""The game as a PettingZoo environment. An action is row × size + column."""

import copy
import logging
import operator
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from evo.board.board import Board
from evo.board.points import Point, all_points, point_name
from evo.board.rules import Colour, Outcome
from evo.errors import IllegalMoveError, SettingError
from evo.players.player import Player, forfeit_reason

AGENTS = ("player_0", "player_1")  # Black and White, named as in PettingZoo's own board games

log = logging.getLogger(__name__)


class Environment(AECEnv):  # type: ignore[misc]
    """Its agents are the colours that no player has taken."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "gomoku_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, board: Board, seated: Mapping[Colour, Player], render_mode: str | None
    ) -> None:
        if len(seated) == len(Colour):
            raise SettingError("leave one seat free; evo.match lets two players meet")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise SettingError(f"render_mode must be ansi, human or None, not {render_mode!r:.40}")
        self.board, self.render_mode = board, render_mode
        self._seated = {colour: copy.copy(player) for colour, player in seated.items()}
        self._points = all_points(board.size)
        self._actions = {point: action for action, point in enumerate(self._points)}
        self._rng = np.random.default_rng()
        self.possible_agents = [AGENTS[colour] for colour in Colour if colour not in seated]
        self.action_spaces = {agent: self._action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: self._view_space() for agent in self.possible_agents}

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_of(self, point: Point) -> int:
        """The action that plays a point, such as a player's move on `board`."""
        return self._actions[point]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """`seed` is for the seated player. The option `opening` gives moves to begin with."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.board.reset((options or {}).get("opening", ()))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in self.agents}
        self._go_on(is_new_game=True)

    def step(self, action: Any) -> None:
        if self._is_out(self.agent_selection):
            self._was_dead_step(action)
            return
        point, agent = self._point_of(action), self.agent_selection
        if self.board.stone_at(point) is None:
            self.board.play(point)
            self._go_on()
        else:
            self._forfeit(self.board.to_move, f"{agent}: {point_name(point)} is already taken")
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        """Three planes: the agent's stones, the other's, and ones if it is Black."""
        board, colour = self.board, Colour(AGENTS.index(agent))
        cells = board.array()
        is_black = np.full(cells.shape, colour is Colour.BLACK)
        planes = np.stack([cells == 1 + colour, cells == 1 + colour.other, is_black], axis=-1)
        mask = np.zeros(len(self._points), np.int8)
        if colour is board.to_move and not self._is_out(agent):
            mask[[*map(self.action_of, board.allowed_points() or board.empty_points())]] = 1
        return {"observation": planes.astype(np.int8), "action_mask": mask}

    def render(self) -> str | None:
        if self.render_mode != "human":
            return str(self.board)
        print(self.board)
        return None

    def close(self) -> None:
        for player in self._seated.values():
            player.close()

    def _is_out(self, agent: str) -> bool:
        """Wrappers may truncate a game."""
        return bool(self.terminations.get(agent, True) or self.truncations.get(agent, True))

    def _action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self._points))

    def _view_space(self) -> spaces.Space[Any]:
        size = self.board.size
        return spaces.Dict(
            observation=spaces.Box(0, 1, (size, size, 3), np.int8),
            action_mask=spaces.Box(0, 1, (size * size,), np.int8),
        )

    def _point_of(self, action: Any) -> Point:
        if hasattr(action, "__index__") and 0 <= operator.index(action) < len(self._points):
            return self._points[operator.index(action)]
        last = len(self._points) - 1
        raise IllegalMoveError(f"an action is a whole number from 0 to {last}, not {action!r:.40}")

    def _go_on(self, is_new_game: bool = False) -> None:
        """Let a seated player move, and hand the turn to an agent or end the game."""
        board = self.board
        for colour, player in self._seated.items():
            try:
                if is_new_game:
                    player.start(board, int(self._rng.integers(2**48)))
                if board.outcome is None and colour is board.to_move:
                    board.play(player.move(board))
            except Exception as failure:
                reason = forfeit_reason(player, failure)
                log.warning("Forfeit by %s", reason)
                self._forfeit(colour, reason)
                return
        if board.outcome is None:
            self.agent_selection = AGENTS[board.to_move]
        else:
            self._end(board.outcome)

    def _forfeit(self, loser: Colour, reason: str) -> None:
        self.infos = {agent: {"forfeit": reason} for agent in self.agents}
        self._end(Outcome.win_for(loser.other))

    def _end(self, outcome: Outcome) -> None:
        for agent in self.agents:
            self.rewards[agent] = 2.0 * outcome.score_for(Colour(AGENTS.index(agent))) - 1
            self.terminations[agent] = True
        self._accumulate_rewards()
        self.agent_selection = self.agents[0]
