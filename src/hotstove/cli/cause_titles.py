"""Names a cause in a list."""

from rich.text import Text

from hotstove.cli.output import styled
from hotstove.messages.wording import sentence, short_title
from hotstove.reports.listings import Json
from hotstove.reports.project_names import shown_names
from hotstove.store.store import Store


class CauseTitles:
    """In a list that covers several projects, a cause of one project says which."""

    def __init__(self, store: Store, chosen_project: str | None = None) -> None:
        names = shown_names(store) if chosen_project is None else {}
        self._names = names if len(names) > 1 else {}

    def of(self, cause: Json, note: str = "") -> Text:
        text = styled(sentence(short_title(cause["summary"], 130)))
        project = self._names.get(cause["project"]) if cause["scope"] != "machine" else None
        if notes := ", ".join(filter(None, (project, note))):
            text.append(styled(f" ({notes})", "dim"))
        if cause["state"] in ("resolved", "regressed", "ignored"):
            text.append(f" {cause['state']}", "red" if cause["state"] == "regressed" else "dim")
        return text
