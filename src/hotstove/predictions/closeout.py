"""Sums up a predicted run in five lines.

They may be published, so they hold no evidence, home path or host name.
"""

from typing import Literal, NamedTuple

from hotstove.errors import InputError
from hotstove.predictions.context import Body, ProtocolContext
from hotstove.predictions.items import as_items
from hotstove.privacy.public import make_public
from hotstove.privacy.terminal import one_line

MAX_LINE = 300
LABELS = {
    "en": ("Verdict: ", "Predicted: ", "Actual: ", "Failure memory: ", "Next step: "),
    "zh": ("结论: ", "预测: ", "实际: ", "失败记忆: ", "下一步: "),
}
_NEXT_STEPS = {
    "closed": ("Nothing is left to do.", "无需后续操作。"),
    "open": ("Write the failure memory: hotstove remember FILE", "写入失败记忆：hotstove remember FILE"),
    "rejected": (
        "Add an avoid_rule or a retry_condition, and remember it again.",
        "补充 avoid_rule 或 retry_condition 后重新写入。",
    ),
    "unchecked": (
        "Look at the items in plain words, and report them: hotstove observe FILE",
        "核对文字条目并上报：hotstove observe FILE",
    ),
    "interrupted": (
        "See what the interrupted run left behind before you try again.",
        "重试前先检查中断留下的状态。",
    ),
    "provisional": (
        "Find the reason, and write it down: hotstove remember FILE",
        "查明原因后重新写入：hotstove remember FILE",
    ),
    "condition": ("Retry only when {0}.", "满足此条件后再重试：{0}"),
    "operator": ("Change the action, or ask an operator.", "改变做法，或请操作者决定。"),
}


class Closeout(NamedTuple):
    """A run in five lines, which `text` holds with their labels."""

    verdict: str
    predicted: str
    actual: str
    failure_memory: Literal["written", "not-needed", "rejected", "missing"]  # missing: needed, not yet tried
    next_step: str
    text: str

    @property
    def is_open(self) -> bool:
        return self.failure_memory in ("missing", "rejected")


def close_out(context: ProtocolContext, run_id: str, lang: str = "en") -> Closeout:
    if lang not in LABELS:
        raise InputError(f"`lang` must be one of {', '.join(LABELS)}")
    row = context.require_prediction(run_id, "to close out")
    prediction, observation = context.latest(run_id, "prediction"), context.latest(run_id, "observation")
    memory = context.latest(run_id, "memory")
    if row.status in ("held", "operator"):
        held = ("BLOCK", "nothing was run: a failure memory holds this action")
        verdict, actual, state, step = *held, "not-needed", "operator"
    elif not observation:
        raise InputError(f"the run {run_id} has no observation yet. First: `hotstove observe FILE`")
    else:
        verdict, actual, state, step = (
            observation["verdict"],
            actual_of(observation),
            "not-needed",
            row.status,
        )
        if verdict == "PASS" and any(item["met"] is False for item in observation["items"]):
            verdict = "PASS, but not as predicted" if lang == "en" else "PASS，但与预测不符"
    if memory:
        state = "written"
        step = (
            "provisional"
            if memory["status"] == "provisional"
            else "condition"
            if memory["retry_condition"]
            else "operator"
        )
    elif row.status == "open":
        state, step = ("rejected", "rejected") if context.latest(run_id, "rejected") else ("missing", "open")
    condition = memory.get("retry_condition") or {}
    wording = condition.get("target") if condition.get("kind") == "statement" else condition.get("text")
    next_step = _NEXT_STEPS[step][lang == "zh"].format(wording)
    lines = [
        one_line(make_public(line), MAX_LINE)
        for line in (verdict, predicted_of(prediction), actual, state, next_step)
    ]
    return Closeout._make(
        [*lines, "\n".join(label + line for label, line in zip(LABELS[lang], lines, strict=True))]
    )


def predicted_of(prediction: Body) -> str:
    return "; ".join(item.text for item in as_items(prediction["expected_delta"], "expected_delta"))


def actual_of(observation: Body) -> str:
    """Describe what differed from the prediction. If nothing did, return the observer's summary."""
    misses = [item for item in observation["items"] if item["met"] is False]
    seen = [
        f"not seen: {item['expected']}" if item["actual"] == "nothing was reported" else item["actual"]
        for item in misses
    ]
    if observation["exit_code"] or observation["status"] == "interrupted":
        seen.insert(0, observation["redacted_summary"])
    return "; ".join(seen) or str(observation["redacted_summary"])
