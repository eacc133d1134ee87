import re
from pathlib import Path

import pytest

import evo
from evo.runs.recipes import read_recipe, shipped
from evo.runs.settings import Settings
from evo.training.plan import plan_run

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
@pytest.mark.parametrize(("page", "run"), [("python.md", "hooked"), ("models.md", "mine")])
def test_the_python_examples_run(tmp_path, monkeypatch, page, run):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/guides" / page).read_text("utf-8"), re.S
    ):
        exec(example, {"__name__": "__main__"})
    assert (tmp_path / "populations" / run / "history.csv").exists()


@pytest.mark.parametrize("page", ["README.md", "CHANGELOG.md"])
def test_links_outside_the_site_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", (ROOT / page).read_text("utf-8"))
    assert [target for target in targets if not (ROOT / target).exists()] == []


def test_the_python_reference_has_every_public_name():
    page = (ROOT / "docs/reference/python.md").read_text("utf-8")
    assert sorted(re.findall(r"^::: evo\.(\w+)", page, re.M)) == sorted(evo.__all__)


def test_every_setting_is_documented():
    page = (ROOT / "docs/reference/settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []


def test_every_shipped_recipe_runs_outside_the_clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plans = [plan_run(Path(name), read_recipe(Path(name))) for name in shipped("recipes")]
    assert len(plans) > 3
    assert all((plan.founders.genes == 0.5).all() for plan in plans)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("experiments/champions/*.toml")), ids=lambda p: p.stem
)
def test_a_champions_recipe_is_valid(path):
    layers = read_recipe(path)
    Settings().updated(*layers).check_effect(Settings(), layers)
