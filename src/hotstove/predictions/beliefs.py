"""Proposes a failure memory as a lasting belief about its project. A person reviews it like a skill."""

import time

from hotstove.calls.digest import digest
from hotstove.errors import InputError
from hotstove.machine.projects import short_name
from hotstove.messages.wording import code, sentence
from hotstove.predictions.context import ProtocolContext
from hotstove.privacy.public import make_public
from hotstove.privacy.terminal import one_line, plain
from hotstove.risk.commands import high, medium
from hotstove.risk.prose import hazards_in_prose
from hotstove.skills import document
from hotstove.skills.drafting import add_draft
from hotstove.store.skills import Skill


def propose_belief(context: ProtocolContext, memory_id: str, text: str = "") -> Skill:
    """Without `text`, the belief is the memory's reason and its avoid rule."""
    memory = context.memory(memory_id)
    if memory.status == "provisional":
        raise InputError(
            f"the memory {memory.id} is provisional, since its `inferred_reason` is unknown, so it cannot "
            "become a belief. Find the reason, and `remember` it again."
        )
    parts = [text] if text.strip() else [memory.inferred_reason, memory.avoid_rule]
    belief = " ".join(
        f"{sentence(one_line(make_public(plain(part)), 2000).rstrip('.'))}." for part in parts if part
    )
    if len(belief) > document.MAX_REMEDY:
        raise InputError(f"a `belief` is briefed, so it may have at most {document.MAX_REMEDY} characters")
    project = memory.owner.partition(":")[2]
    facts = {
        "Action": memory.action_tried,
        "Predicted": memory.predicted,
        "Actual": memory.actual,
        "Reason": memory.inferred_reason,
    }
    evidence = "\n".join(f"- {label}: {code(fact)}" for label, fact in facts.items())
    body = make_public(f"## Belief\n\n{belief}\n\n## Evidence\n\n{evidence}")
    description = make_public(f"A belief about the project {short_name(project)}.")
    hazards = hazards_in_prose(belief)
    risk = high(hazards) if hazards else medium("untested-claim")
    draft = Skill(
        digest("belief", memory.id, size=5),
        "",
        "",
        "draft",
        "",
        1,
        risk.level,
        risk.key,
        "",
        time.time(),
        kind="belief",
        project=project,
    )
    metadata = {"source": "hotstove", "memory": memory.id, "status": "draft"}
    with context.store.transaction("skills"):
        if known := context.store.skills.get(draft.id):
            raise InputError(
                f"the memory {memory.id} was already proposed, as {known.id}, which is {known.status}"
            )
        names = [f"belief-{document.slug(belief, 40)}", f"belief-{draft.id}"]
        return add_draft(
            context.store,
            context.settings,
            (
                draft._replace(name=name, text=document.render(name, description, metadata, body))
                for name in names
            ),
        )
