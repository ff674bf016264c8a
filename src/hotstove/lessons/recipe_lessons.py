"""Makes a lesson of a recipe, unless the evidence is thin or a fix says the same in fewer words."""

from hotstove.calls.digest import digest
from hotstove.learning.options import is_diagnostic
from hotstove.learning.recipes import Recipe
from hotstove.lessons.lesson import Lesson
from hotstove.messages.wording import MAX_COMMAND
from hotstove.risk.commands import high, highest, medium, risk_of_script
from hotstove.store.causes import Cause

MAX_STEPS_OF_ONE_RUN = 3
_OWN_COMMANDS = medium("own-commands")


def recipe_lesson(recipe: Recipe, project: str, causes: tuple[Cause, ...]) -> Lesson:
    risks = [*(risk_of_script(line) for line, _ in recipe.commands), _OWN_COMMANDS]
    risk = high(set(recipe.way.hazards)) if recipe.way.hazards else highest(risks)
    rows = [each.row for each in recipe.reached][::-1]
    return Lesson(
        id=digest("recipe", project, recipe.goal, recipe.way.head, size=5),
        kind="recipe",
        key=f"recipe {recipe.way.head}",
        text=recipe.text,
        causes=causes,
        status="retired" if recipe.dropped else "active",
        risk=risk.level,
        risk_reason=risk.key,
        worked=len(rows),
        tried=len(rows) + recipe.against,
        runs=frozenset(row.run_id for row in rows),
        projects=(project,),
        machines=tuple(dict.fromkeys(row.machine for row in rows)),
        last_at=rows[0].at,
        doing=recipe.way.head,
        goal=recipe.goal,
        uses=recipe.uses,
        varying=tuple(recipe.varying),
        needs=tuple(recipe.needs),
        recipe=recipe,
    )


def is_sound(recipe: Recipe, met: list[Cause], explained: tuple[Cause, ...]) -> bool:
    """One run proves a recipe only if it shows what each failure needed."""
    if any(len(line) > MAX_COMMAND for line, _ in recipe.commands):
        return False
    struggled = [each.way for each in recipe.reached if each.row.after_failures]
    if not recipe.steps and struggled and all(any(step.near for step in way.steps) for way in struggled):
        return False  # each run that failed first needed set-up, which the bare command leaves out
    if len(recipe.reached) > 1:
        return bool(explained or recipe.steps or sum(not one.cause_id for one in recipe.failed) > 1)
    is_short = sum(step.role != "env" for step in recipe.steps) <= MAX_STEPS_OF_ONE_RUN
    return (
        is_short
        and all(cause in explained for cause in met if cause.scope != "run")
        and bool(explained or recipe.steps)
    )


def is_part_of(fix: Lesson, recipe: Recipe) -> bool:
    steps = {f"step:{step.key}" for step in recipe.steps}
    own = {mark for mark in recipe.way.marks if not mark.startswith("step:")}
    is_install = fix.key.startswith("install ") and any(
        fix.key.partition(" ")[2] in step.text for step in recipe.steps
    )
    if not (fix.uses or fix.goal == recipe.goal):
        return False
    return is_install or (fix.uses <= own | steps and not (fix.avoids and not fix.uses and fix.avoids <= own))


def says_it_all(fix: Lesson, recipe: Recipe, causes: tuple[Cause, ...]) -> bool:
    said = set(fix.text.replace("`", " ").split())
    has_steps = all(
        f"step:{step.key}" in fix.uses
        or all(word in said or is_diagnostic(word) for word in step.text.split())
        for step in recipe.steps
    )
    return has_steps and not recipe.ends_several_failures and fix.cause_ids >= {cause.id for cause in causes}


def without_parts(lessons: list[Lesson]) -> list[Lesson]:
    """A recipe that is a step of another one is told there."""
    kept = list(lessons)
    for part in lessons:
        for whole in kept:
            if (
                whole.recipe
                and whole.id != part.id
                and any(step.key == part.doing for step in whole.recipe.steps)
            ):
                own = next((each for each in kept if each.id == part.id), part)
                merged = whole._replace(causes=tuple(dict.fromkeys((*whole.causes, *own.causes))))
                kept = [merged if each.id == whole.id else each for each in kept if each.id != part.id]
                break
    return kept
