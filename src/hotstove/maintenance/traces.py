"""Finds where the store and the skill files still quote what was forgotten, and removes it or says what remains."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache

from hotstove._support.files import read_text
from hotstove.errors import InputError
from hotstove.maintenance.stored_text import is_a_persons, parsed, place_of, rewritten, strings_in
from hotstove.skills.document import MAX_BYTES
from hotstove.store.skills import Skill
from hotstove.store.store import Store
from hotstove.store.texts import Row, Texts, key_of, texts_in

FORGOTTEN = "(forgotten)"
SHORTEST = 8  # characters; a shorter command, such as `ls -l`, gives nothing away
# Every other table holds only a run's own records, and those of forgotten runs are gone.
_QUOTING = (
    "skills",
    "reviews",
    "decisions",
    "memories",
    "taught_lessons",
    "lesson_reviews",
    "retries",
    "packets",
)
_LEFT_OUT = r"~|<host>|<user>|…|\[redacted\]"


class Traces:
    """Make it before the deletion, which it needs the texts of, and use it afterwards."""

    def __init__(self, store: Store, runs: list[str], cause_id: str, names: Iterable[str]) -> None:
        self._store, self._texts = store, Texts(store.database)
        self._run_with = cache(self._texts.run_with)
        self._gone_from_column = lru_cache(10_000)(self._search_column)  # many memories have the same words
        owners = [("cause_id", cause_id)] if cause_id else [("run_id", each) for each in runs]
        recorded = {
            text
            for owner in owners
            for text in self._texts.evidence(*owner, ("failures", "fix_attempts", "calls"))
        }
        causes = {cause_id} if cause_id else {each.id for run in runs for each in store.causes.met_by(run)}
        skills = {skill.id: skill for each in causes for skill in store.skills.of_cause(each)}
        all_recorded = "\n".join(recorded)
        self._of_skill = {name: set(_quotes(each, all_recorded)) for name, each in skills.items()}
        self._by_word = _by_a_rare_word({each for each in (*recorded, *names) if len(each) >= SHORTEST})

    def remedies_that_are_gone(self) -> list[Skill]:
        """The skills that hotstove wrote, and whose advice only the forgotten calls gave."""
        skills = filter(None, map(self._store.skills.get, self._of_skill))
        return [each for each in skills if not each.edited and self._gone(each.remedy, each.id)]

    def remove(self) -> list[str]:
        """Remove the quotes from what hotstove wrote. Return a sentence for each that has to stay.

        The search takes no lock. Only a row that has a quote is read again, and changed, in a transaction.
        """
        remains = []
        for table in _QUOTING:
            for row in self._texts.rows(table):
                if self._quoted_in(table, row):
                    with self._store.transaction():
                        if current := self._texts.get(table, key_of(table, row)):
                            remains += self._remove_from(table, current)
        return list(dict.fromkeys((*remains, *self._in_other_runs())))

    def _quoted_in(self, table: str, row: Row) -> dict[str, list[str]]:
        """The forgotten phrases in each column that has any."""
        skill_id = row["id"] if table == "skills" else row.get("skill_id", "")
        return {
            name: gone
            for name, text in texts_in(table, row).items()
            if (gone := self._gone_from_column(text, skill_id))
        }

    def _search_column(self, text: str, skill_id: str) -> list[str]:
        return self._gone("\n".join(strings_in(parsed(text))), skill_id)

    def _remove_from(self, table: str, row: Row) -> list[str]:
        remains, changes = [], {}
        written = table == "packets" or (table == "memories" and row["origin"] != "automatic")
        for name, gone in self._quoted_in(table, row).items():
            if written or is_a_persons(self._store, table, row, name):
                what, how = place_of(self._store, table, row)
                remains.append(f"`{gone[0]}` is still in {what}, which hotstove did not write. {how}.")
            else:
                changes[name] = _without(row[name], gone)
        if changes and table == "memories":
            self._texts.delete(table, row)
        elif changes:
            self._texts.change(table, row, changes)
        return remains

    def in_files(self, paths: Iterable[str]) -> Iterator[str]:
        quotes = sorted(set().union(*self._of_skill.values()), key=lambda each: (-len(each), each))
        for path in dict.fromkeys(paths):
            with suppress(InputError):
                text = read_text(path, 10 * MAX_BYTES)
                if gone := self._gone(text, "") or [
                    each for each in quotes if each in text and not self._run_having(each)
                ]:
                    line = text.count("\n", 0, text.find(gone[0])) + 1
                    yield f"`{gone[0]}` is still in {path}, line {line}. Edit or delete that file."

    def _in_other_runs(self) -> Iterator[str]:
        for skill in filter(None, map(self._store.skills.get, self._of_skill)):
            for phrase in self._found(skill.text, skill.id) if skill.status != "draft" else ():
                if run := self._run_having(phrase):
                    how = place_of(self._store, "skills", skill._asdict())[1]
                    yield (
                        f"The skill {skill.name} still quotes what other runs also have, such as `{phrase}` "
                        f"in the run {run}. {how}."
                    )
                    break

    def _found(self, text: str, skill_id: str) -> list[str]:
        """The forgotten phrases in the text, the longest first."""
        phrases = set(self._of_skill.get(skill_id, ()))
        for word in set(re.findall(r"\w+", text)):
            phrases.update(self._by_word.get(word, ()))
        return sorted((each for each in phrases if each in text), key=lambda each: (-len(each), each))

    def _gone(self, text: str, skill_id: str) -> list[str]:
        """Of those, the ones that no remaining run has."""
        return [each for each in self._found(text, skill_id) if not self._run_having(each)]

    def _run_having(self, phrase: str) -> str | None:
        return self._run_with(max(re.split(_LEFT_OUT, phrase), key=len))


def _by_a_rare_word(phrases: set[str]) -> dict[str, set[str]]:
    """Files each phrase under one word, so that a text is searched only for the few whose word it has."""
    words_of = {phrase: words for phrase in phrases if (words := re.findall(r"\w+", phrase))}
    uses = Counter(word for words in words_of.values() for word in set(words))
    filed: dict[str, set[str]] = defaultdict(set)
    for phrase, words in words_of.items():
        # In a text that quotes the phrase, its first or last word may be part of a longer one.
        choice = (*words[1:-1], max(words, key=len))
        filed[min(choice, key=lambda word: (uses[word], -len(word)))].add(phrase)
    return filed


def _quotes(skill: Skill, recorded: str) -> Iterator[str]:
    """The skill's code and lines that come from the recorded text. They may be cut short, or lack a host."""
    text = f"{skill.text}\n{skill.remedy}"
    for piece in (*re.findall(r"`([^`\n]+)`", text), *text.split("\n")):
        parts = re.split(_LEFT_OUT, piece := piece.strip().removeprefix("$ "))
        if max(map(len, parts)) >= SHORTEST and all(each in recorded for each in parts):
            yield piece


def _without(text: str, phrases: list[str]) -> str:
    pattern = "|".join(map(re.escape, phrases))
    return rewritten(text, lambda each: re.sub(pattern, FORGOTTEN, each))
