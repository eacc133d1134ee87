"""Resuming a run with other hooks than it was trained with. A hook is known by its name."""

import logging
from collections.abc import Mapping
from pathlib import Path

from evo.errors import SettingError

HookNames = Mapping[str, str]  # by the keyword of `evo.train`

BREEDING_HOOKS = ("strategy", "mutation", "model")  # without these it would be another run

log = logging.getLogger(__name__)


def check_hooks(folder: Path, before: HookNames, now: HookNames) -> None:
    lost = {hook: name for hook, name in before.items() if now.get(hook) != name}
    if needed := [f"{hook}={lost[hook]}" for hook in BREEDING_HOOKS if hook in lost]:
        raise SettingError(
            f"{folder} was trained with {' and '.join(needed)}; pass the same to evo.train, or "
            "start another run from this one"
        )
    if "strategy" in now and "strategy" not in before:
        raise SettingError(
            f"strategy cannot change to {now['strategy']} in {folder}; choose another folder"
        )
    for hook, name in lost.items():
        instead = f"with {now[hook]}" if hook in now else "without it"
        log.warning(
            "Warning: %s was trained with %s=%s, and goes on %s.", folder, hook, name, instead
        )
