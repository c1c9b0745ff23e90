"""Several people act on what they last saw. Nothing that one of them did may vanish unseen."""

from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random
from uuid import uuid4

import pytest

from cijie.core.annotation.consistency import find_inconsistencies
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.core.text.cuts import cuts_of
from cijie.workbench import annotations, dictionaries, entries, exchanges, gold, projects, texts
from cijie.workbench.projects import Origin

STEPS = 250
QUEUE = [Sentence(line, from_words(["研究生命"])) for line in (1, 2)]


class View:
    """All that a person's pages show at one moment, and the same as facts by their place."""

    def __init__(self, workspace):
        self.dictionaries = dictionaries.listed(workspace)
        self.rows = {d.id: entries.search(workspace, d.id).entries for d in self.dictionaries}
        self.texts = texts.listed(workspace)
        (self.project,) = projects.listed(workspace)
        self.work = {p: annotations.at(workspace, p, [0, 1]) for p in self.project.annotators}
        self.queue = gold.disputes(workspace, self.project, None)

        facts = {("project",): self.project.name} | {("text", t.id): t.name for t in self.texts}
        for stored in self.dictionaries:
            facts["dictionary", stored.id, "name"] = stored.name
            facts["dictionary", stored.id, "on"] = stored.active
            for _, entry in self.rows[stored.id]:
                facts["dictionary", stored.id, entry.text, "kind"] = entry.kind
                facts["dictionary", stored.id, entry.text, "note"] = entry.note
        for person, saved in self.work.items():
            for item in (item for item in saved.values() if item.status.is_finished):
                facts["work", person.id, item.line] = cuts_of(item.segmentation), item.note
        self.facts = facts | {("ruling", d.key): cuts for d, cuts in self.queue.ruled}


class Colleague:
    """Each use returns the place that it may change, and a call that can be sent twice."""

    def __init__(self, workspace, random, view):
        self.workspace, self.random, self.view = workspace, random, view
        self.changes = []

    def act(self, place, use, *arguments):
        return place, lambda: use(self.workspace, *arguments)

    def name(self):
        return f"name {self.random.randrange(10**9)}"

    def dictionary(self):
        return self.random.choice(self.view.dictionaries)

    def annotator(self):
        return self.random.choice(self.view.project.annotators)

    def create(self):
        return self.act(("dictionary",), dictionaries.create, self.name())

    def rename(self):
        seen = self.dictionary()
        return self.act(("dictionary", seen.id, "name"), dictionaries.rename, seen, self.name())

    def switch(self):
        seen = self.dictionary()
        return self.act(
            ("dictionary", seen.id, "on"), dictionaries.switch, seen.id, not seen.active
        )

    def delete(self):
        seen = self.random.choice(self.view.dictionaries[1:])
        return self.act(("dictionary", seen.id), dictionaries.delete, seen)

    def add(self):
        seen, kind = self.dictionary(), self.random.choice([Kind.SUGGEST, Kind.FORCE])
        entry = Entry(self.random.choice("甲乙"), kind, note=self.name())
        return self.act(("dictionary", seen.id, entry.text), entries.add, seen, [entry])

    def edit(self):
        number = self.dictionary().id
        row = self.random.choice(self.view.rows[number])
        field, value = self.random.choice([("note", self.name()), ("kind", Kind.FORCE)])
        place = ("dictionary", number, row.entry.text, field)
        return self.act(place, entries.edit, number, row, replace(row.entry, **{field: value}))

    def remove(self):
        number = self.dictionary().id
        _, entry = self.random.choice(self.view.rows[number])
        return self.act(("dictionary", number, entry.text), entries.remove, number, [entry])

    def undo(self):
        change = self.changes.pop()
        if isinstance(change, annotations.WorkChange):
            return self.act(("work", change.annotator.id), annotations.undo, change)
        return self.act(("dictionary", change.dictionary_id), dictionaries.undo, change.id)

    def add_text(self):
        return self.act(("text",), texts.add, self.name(), [Record("茶盏")])

    def rename_text(self):
        seen = self.random.choice(self.view.texts)
        return self.act(("text", seen.id), texts.rename, seen, self.name())

    def rename_project(self):
        return self.act(("project",), projects.rename, self.view.project, self.name())

    def save(self):
        person, position = self.annotator(), self.random.randrange(2)
        cuts, follows = (self.random.randint(2, 3),), self.view.work[person][position].revision
        edit = Edit(position, cuts, SentenceStatus.ACCEPTED, "", uuid4().hex, (follows,))
        return self.act(("work", person.id, position + 1), annotations.save, person, [edit])

    def recut(self):
        person = self.annotator()
        seen = self.random.choice(find_inconsistencies(self.view.work[person].values()))
        return self.act(("work", person.id), annotations.recut, person, seen, (2,))

    def receive(self):
        use = partial(exchanges.receive, merge=True, overwrite=True)
        project, person = self.view.project, self.annotator()
        sent = exchanges.export(self.workspace, project, self.annotator())
        self.view, seen = (
            View(self.workspace),
            exchanges.preview(self.workspace, project, sent, person.name),
        )
        return self.act(("work", person.id), use, project, sent, "file", seen)

    def rule(self):
        dispute, cuts = self.random.choice(self.view.queue.open), [self.random.randint(1, 3)]
        return self.act(("ruling", dispute.key), gold.rule, self.view.project, dispute, cuts)

    def reopen(self):
        dispute, cuts = self.random.choice(self.view.queue.ruled)
        return self.act(("ruling", dispute.key), gold.reopen, self.view.project, dispute, cuts)


RARE = "create delete add_text rename_text rename_project receive"
USES = [
    *RARE.split(),
    *[
        "rename",
        "switch",
        "add",
        "edit",
        "remove",
        "undo",
        "save",
        "save",
        "recut",
        "rule",
        "reopen",
    ]
    * 3,
]


def attempt(call):
    try:
        return call(), True
    except CijieError:
        return None, False


@pytest.mark.slow
def test_every_accepted_change_is_kept_or_replaced_by_someone_who_saw_it(workspace):
    projects.create(workspace, "news", Origin("text", "PKU"), QUEUE, "ABC")
    dictionaries.create(workspace, "terms")
    random, now, outcomes = Random(1), View(workspace), Counter()
    people = [Colleague(workspace, random, now) for _ in range(4)]
    for step in range(STEPS):
        person, use = random.choice(people), random.choice(USES)
        try:
            place, call = getattr(person, use)()
        except IndexError:  # her page offers nothing of the kind
            continue
        result, is_accepted = attempt(call)
        attempt(call)
        before, now = now.facts, View(workspace)
        changed = {at for at in before | now.facts if before.get(at) != now.facts.get(at)}
        if place[0] == "work":  # a ruling lapses with its readings, and is open again
            changed = {at for at in changed if at[0] != "ruling"}
        story = f"step {step}: {use}"
        assert is_accepted or not changed, story
        assert all(at[: len(place)] == place for at in changed), story
        replaced = (at for at in changed if at in before)
        assert all(person.view.facts.get(at) == before[at] for at in replaced), story

        outcomes[use, bool(changed)] += 1
        if use in ("rename", "switch", "edit", "remove", "recut", "receive") and result:
            person.changes.append(result)
        person.view = now
    assert {use for use, has_changed in outcomes if has_changed} == set(USES)
    assert sum(count for (_, has_changed), count in outcomes.items() if not has_changed) > 20
