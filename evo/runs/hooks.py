"""Resuming a run with other hooks than it was trained with. A hook is known by its name."""

from collections.abc import Mapping
from pathlib import Path

from evo.errors import SettingError

HookNames = Mapping[str, str]  # by the keyword of `evo.train`

BREEDING_HOOKS = ("strategy", "mutation", "model")  # with others it would be another run
# Another may replace one of these, as a setting may change. One that is left out was forgotten.
JUDGING_HOOKS = ("fitness", "opponents")
NEEDED_HOOKS = (*BREEDING_HOOKS, *JUDGING_HOOKS)


def check_hooks(folder: Path, before: HookNames, now: HookNames) -> None:
    lost = [hook for hook in BREEDING_HOOKS if hook in before and now.get(hook) != before[hook]]
    lost += [hook for hook in JUDGING_HOOKS if hook in before and hook not in now]
    if lost:
        needed = " and ".join(f"{hook}={before[hook]}" for hook in lost)
        raise SettingError(
            f"{folder} was trained with {needed}; pass the same to evo.train, or start another run "
            "from this one"
        )
    if "strategy" in now and "strategy" not in before:
        raise SettingError(
            f"strategy cannot change to {now['strategy']} in {folder}; choose another folder"
        )
