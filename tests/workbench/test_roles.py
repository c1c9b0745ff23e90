"""Every use of the workbench, tried as each kind of person. A new use needs a row."""

import inspect
import pkgutil
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from itertools import chain, product
from types import SimpleNamespace

import pytest

from cijie import workbench
from cijie.core.annotation.allotment import OverlapPlan
from cijie.core.annotation.consistency import Inconsistency
from cijie.core.annotation.exchange import Exchange
from cijie.core.annotation.planning import NO_CUTS, Plan
from cijie.core.annotation.work import Annotation, Edit, Sentence, SentenceStatus
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.evidence.search import parse_query
from cijie.core.formats.records import Output, Record
from cijie.core.text.alignment import from_words
from cijie.db.database import open_database
from cijie.trainer.sources.catalogue import SOURCES
from cijie.workbench import (
    accounts,
    analyses,
    annotations,
    backups,
    corpora,
    credentials,
    criteria,
    dictionaries,
    entries,
    exchanges,
    gold,
    invitations,
    outside_rows,
    projects,
    runs,
    teams,
    texts,
)
from cijie.workbench.credentials import CredentialKind
from cijie.workbench.gate import Caller, Gate
from cijie.workbench.jobs import Job
from cijie.workbench.projects import Origin
from cijie.workbench.workspace import (
    NotPermittedError,
    Person,
    SignedOutError,
    Storage,
    Workspace,
    guest_workspace,
)

PASSWORD = "one for all of them"
WORDS = from_words(["研究", "生命"])
RECORDS = [Record(WORDS.text, segmentation=WORDS)]
GOLD = [from_words([f"第{n}号", "茶盏"]) for n in range(10)]
QUEUE, ORIGIN = [Sentence(1, WORDS)], Origin("text", "PKU")
TEA, KILN = Entry("茶盏"), Entry("窑")

# The owner made the project and every thing in the scene. The annotator's work is the one at stake.
OWNER, ANNOTATOR, ADMINISTRATOR = {"owner"}, {"annotator"}, {"administrator"}
ADMINISTERING = ADMINISTRATOR | {"command"}
MANAGING = OWNER | ADMINISTERING
RULING = MANAGING | {"adjudicator"}
TEAM = RULING | ANNOTATOR | {"colleague"}
ACCOUNTS = (TEAM | {"outsider"}) - {"command"}
SIGNED_IN = ACCOUNTS | {"command", "passphrase"}
EVERYONE = SIGNED_IN | {"visitor"}


def row(who, use, *arguments, gets=lambda result: True):
    """`gets` says whether an answer holds the thing at stake.

    With None, the arguments are ones that the use turns down once it has let her in.
    """
    return SimpleNamespace(who=who, use=use, arguments=arguments, gets=gets)


def account_rows(s):
    yield row(ACCOUNTS | ADMINISTERING, accounts.listed)
    yield row(ADMINISTERING, accounts.named, "outsider")
    yield row(ADMINISTERING, accounts.add, "newcomer", PASSWORD)
    yield row(ADMINISTERING, accounts.set_administrator, s.outsider, True)
    yield row(ADMINISTERING, accounts.set_suspended, s.outsider, True)
    yield row(ACCOUNTS, accounts.change_password, PASSWORD, PASSWORD)
    yield row(ADMINISTERING, invitations.invite)
    yield row(ADMINISTERING, invitations.invite_first)
    yield row(ADMINISTERING, invitations.reset_password, s.outsider)
    yield row(ADMINISTERING, invitations.listed)
    yield row(ADMINISTERING, invitations.withdraw, s.invitation)
    yield row(OWNER, credentials.listed, CredentialKind.TOKEN, gets=bool)
    yield row(ACCOUNTS, credentials.make_token, "another")
    yield row(ACCOUNTS, credentials.revoke, replace(s.token, id=0))
    yield row(ADMINISTERING, backups.location)
    yield row(ADMINISTERING, backups.back_up, s.folder / "new.zip", True)
    yield row(ADMINISTERING, backups.restore, s.folder / "backup.zip", True)


def dictionary_rows(s):
    yield row(SIGNED_IN, dictionaries.create, "new")
    yield row(EVERYONE, entries.add, "new", [TEA])
    yield row(EVERYONE, entries.add_in_use, None, KILN, "new")
    yield row(OWNER, dictionaries.in_memory, gets=bool)
    yield row(OWNER, entries.holders, [TEA], gets=bool)
    for users, managers, stored in zip(
        (OWNER, SIGNED_IN), (OWNER, MANAGING), s.dictionaries, strict=True
    ):
        number, (first,) = stored.id, entries.search(s.owner, stored.id).entries
        changes = dictionaries.history(s.owner, number)
        added = next(change for change in changes if change.added)
        yield row(users, dictionaries.listed, gets=lambda all, n=number: n in [d.id for d in all])
        yield row(users, dictionaries.named, stored.name)
        yield row(users, dictionaries.in_memory, [number], gets=bool)
        yield row(users, dictionaries.history, gets=lambda all, change=added: change in all)
        yield row(users, dictionaries.copy, number, "copy")
        yield row(users, dictionaries.switch, number, True)
        yield row(users, dictionaries.undo, added.id)
        yield row(SIGNED_IN, dictionaries.is_undone, added)
        yield row(managers, dictionaries.rename, stored, "renamed")
        yield row(managers, dictionaries.delete, stored)
        yield row(OWNER, dictionaries.share, number, stored.ownership.is_private)
        yield row(users, entries.listed, number)
        yield row(users, entries.search, number)
        yield row(users, entries.for_word, number, TEA.text)
        yield row(users, entries.add, stored, [KILN])
        yield row(users, entries.import_entries, stored, [KILN])
        yield row(users, entries.edit, number, first, replace(TEA, kind=Kind.FORCE))
        yield row(users, entries.remove, number, [TEA])
    renamed, shared, *_ = changes
    yield row(MANAGING, dictionaries.undo, renamed.id)
    yield row(OWNER, dictionaries.undo, shared.id)


def text_rows(s):
    yield row(SIGNED_IN, texts.add, "new", RECORDS)
    yield row(SIGNED_IN, runs.score, runs.Scoring("gold", RECORDS), s.engine)
    for users, managers, text, run in zip(
        (OWNER, SIGNED_IN), (OWNER, MANAGING), s.texts, s.runs, strict=True
    ):
        yield row(users, texts.listed, gets=lambda all, text=text: text in all)
        yield row(users, texts.records, text)
        yield row(users, texts.lines, text)
        yield row(users, outside_rows.store, text, "tool", RECORDS)
        yield row(users, outside_rows.load, outside_rows.RowChoice(stored=(("tool", text),)))
        yield row(managers, texts.rename, text, "renamed")
        yield row(managers, texts.delete, text)
        yield row(OWNER, texts.share, text, text.ownership.is_private)
        yield row(users, projects.create_from_text, "new", "A", text, Plan(NO_CUTS), s.engine)
        yield row(users, runs.listed, gets=lambda all, run=run: run in all)
        yield row(users, runs.scores, run.id)
        yield row(managers, runs.delete, run.id)
        yield row(OWNER, runs.share, run.id, run.ownership.is_private)


def project_rows(s):
    project, (annotator, _, name) = s.project, s.project.annotators
    yield row(SIGNED_IN, projects.create, "new", ORIGIN, QUEUE, ["A"])
    yield row(SIGNED_IN - {"passphrase"}, projects.create, "new", ORIGIN, QUEUE, [s.outsider])
    yield row(TEAM, projects.listed, gets=bool)
    yield row(MANAGING, projects.rename, project, "renamed")
    yield row(MANAGING, projects.add_annotator, project, "D")
    yield row(MANAGING, projects.workload, project)
    yield row(MANAGING, projects.remove_annotator, name, projects.workload(s.owner, project, name))
    yield row(MANAGING, projects.delete, project, projects.workload(s.owner, project))
    yield row(MANAGING, teams.add_annotators, project, [s.outsider])
    yield row(MANAGING, teams.hand_name, annotator, s.outsider)
    yield row(MANAGING, teams.set_adjudicator, project, s.outsider, True)
    yield row(MANAGING, teams.hand_over, project, s.outsider)
    yield row(MANAGING, teams.share_out, project, OverlapPlan(2))
    yield row(MANAGING, teams.scores, project, {1: WORDS})
    yield row(RULING, teams.progress, project)
    yield row(RULING, teams.history, project)
    yield row(TEAM, teams.amended, project)
    yield row(TEAM, gold.agreement_in, project)
    yield row(TEAM, exchanges.export, project, None)
    yield row(RULING, gold.rule, project, s.dispute, [2])
    yield row(RULING, gold.reopen, project, s.dispute, (2,))
    # The colleague has only begun the sentence.
    yield row(RULING | ANNOTATOR, gold.adjudicated, project, None, gets=lambda g: g.by_line)
    yield row(RULING | ANNOTATOR, gold.disputes, project, None, gets=lambda queue: queue.ruled)
    yield row(MANAGING | ANNOTATOR, gold.adjudicated, project, annotator, gets=lambda g: g.by_line)


def work_rows(s):
    project, (annotator, _, name) = s.project, s.project.annotators
    work = Exchange("news", "PKU", "C", [Annotation(1, WORDS, WORDS, SentenceStatus.ACCEPTED)])
    yield row(SIGNED_IN, exchanges.import_project, work, "c.jsonl", "new", "C")
    yield row(MANAGING, exchanges.preview, project, work, "D")
    yield row(
        MANAGING,
        exchanges.receive,
        project,
        work,
        "d",
        exchanges.preview(s.owner, project, work, "D"),
    )
    yield row(MANAGING, exchanges.imports, project, gets=bool)
    yield row(MANAGING, annotations.undo, *exchanges.imports(s.owner, project))
    yield row(ANNOTATOR, annotations.undo, s.recut)
    for readers, writers, whose in (
        (MANAGING | ANNOTATOR, ANNOTATOR, annotator),
        (MANAGING, MANAGING, name),
    ):
        yield row(readers, annotations.at, whose, [0])
        yield row(readers, annotations.saved, whose)
        yield row(readers, annotations.statuses, whose)
        yield row(readers, annotations.recuts, whose)
        yield row(readers, gold.own, whose)
        yield row(readers, exchanges.export, project, whose)
        yield row(writers, annotations.save, whose, [])
        yield row(writers, annotations.recut, whose, Inconsistency("研究", {}), ())
        yield row(writers, exchanges.preview, project, work, whose.name)


def job_rows(s):
    yield row(EVERYONE, analyses.start_effect, "effect", [TEA.text], s.engine, "PKU")
    yield row(OWNER, analyses.start_analysis, "analysis", s.texts[0], s.engine)
    yield row(OWNER, analyses.reopen_analysis, "first", s.texts[1], s.engine, gets=bool)
    yield row(OWNER, analyses.start_export, "export", s.analysed, Output.TEXT, ["PKU"])
    yield row(SIGNED_IN, corpora.installed)
    yield row(EVERYONE, corpora.search, parse_query("{plural-men}"))
    yield row(ADMINISTERING, corpora.start_installing, SOURCES[0], False, gets=None)
    yield row(ADMINISTERING, corpora.find_installing, SOURCES[0])


def criterion_rows(s):
    lesson, model = criteria.Lesson("MINE", [], "news"), s.engine.model
    yield row(EVERYONE, criteria.find_learning, "MINE")
    yield row(SIGNED_IN, criteria.learn, lesson, None, gets=None)
    yield row(SIGNED_IN, criteria.start_learning, lesson, None, gets=None)
    yield row(SIGNED_IN, criteria.refused_folders)
    yield row(ADMINISTERING | {"passphrase"}, criteria.delete_refused, s.folder, gets=None)
    for one, users, managers in zip(s.criteria, (OWNER, SIGNED_IN), (OWNER, MANAGING), strict=True):
        yield row(users, criteria.listed, gets=lambda found, one=one: one in found)
        yield row(users, criteria.scopes, gets=lambda found, one=one: one.name in found)
        yield row(OWNER, criteria.in_use, gets=lambda found, one=one: one in found)
        yield row(users, criteria.switch, one, True)
        yield row(
            users, criteria.added_to, model, [one.name], gets=lambda m, n=one.name: n in m.criteria
        )
        yield row(OWNER, criteria.own_called, one.name, gets=bool)
        yield row(users, criteria.fault, one)
        yield row(users, criteria.export, one)
        yield row(OWNER, criteria.share, one, True)
        yield row(managers, criteria.delete, one)


TABLE = (
    account_rows,
    dictionary_rows,
    text_rows,
    project_rows,
    work_rows,
    job_rows,
    criterion_rows,
)


@pytest.fixture(scope="module")
def scene(tmp_path_factory, lstm):
    folder = tmp_path_factory.mktemp("scene")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CIJIE_HOME", str(folder))
        database = open_database(f"sqlite:///{folder}/scene.db")
        s = SimpleNamespace(folder=folder, engine=Engine(lstm))
        s.people = sign_everyone_in(Storage(lambda: database))
        s.owner, s.outsider = s.people["owner"], s.people["outsider"].person.account
        store_things(s)
        store_project(s)
        backups.back_up(s.people["command"], folder / "backup.zip")
        s.rows = {rows: list(rows(s)) for rows in TABLE}
    keep_nothing(database)
    yield s
    database.close()


def sign_everyone_in(storage):
    gate, people = Gate(storage, PASSWORD), {"command": Workspace(storage, Person())}
    admissions = {"passphrase": gate.sign_in_by_passphrase(PASSWORD, Caller())}
    for name in sorted(ACCOUNTS):
        secret = invitations.invite(people["command"], as_administrator=name in ADMINISTRATOR)
        admissions[name] = gate.accept(secret, name, PASSWORD, Caller())
    for name in ("owner", "annotator", "administrator"):
        admissions[f"signed-out {name}"] = gate.sign_in(name, PASSWORD, Caller())
    for name, (secret, _) in admissions.items():
        people[name] = gate.browser_workspace(secret)
        if name not in SIGNED_IN:
            gate.sign_out(secret)
    return people


def store_things(s):
    """Of each kind a private one and a shared one."""
    for name in ("private", "shared"):
        entries.add(s.owner, name, [TEA])
        text = texts.add(s.owner, name, RECORDS)
        run = runs.score(s.owner, runs.Scoring(name, RECORDS), s.engine)
        criteria.learn(s.owner, criteria.Lesson(name, GOLD, "news"), None)
    criteria.share(s.owner, criteria.own_called(s.owner, "shared"), True)
    s.criteria = criteria.listed(s.owner)
    dictionaries.share(s.owner, dictionaries.named(s.owner, "shared").id, True)
    dictionaries.rename(s.owner, dictionaries.named(s.owner, "shared"), "common")
    texts.share(s.owner, text, True)
    runs.share(s.owner, run.id, True)
    s.dictionaries = dictionaries.listed(s.owner)
    s.texts, s.runs = texts.listed(s.owner)[::-1], runs.listed(s.owner)[::-1]
    s.analysed = result_of(analyses.start_analysis(s.owner, "first", s.texts[0], s.engine))
    result_of(analyses.start_analysis(s.owner, "first", s.texts[1], s.engine))
    credentials.make_token(s.owner, "script")
    (s.token,) = credentials.listed(s.owner, CredentialKind.TOKEN)
    invitations.invite(s.people["command"])
    (s.invitation,) = invitations.listed(s.people["command"])


def store_project(s):
    annotator, colleague, judge = (s.people[n] for n in ("annotator", "colleague", "adjudicator"))
    team = [annotator.person.account, colleague.person.account]
    project = projects.create(s.owner, "news", ORIGIN, QUEUE, team)
    teams.set_adjudicator(s.owner, project, judge.person.account, True)
    first, second = project.annotators
    for who, seat, status in ((annotator, first, "accepted"), (colleague, second, "draft")):
        annotations.save(who, seat, [Edit(0, (2,), SentenceStatus(status), "", "1", ("",))])
    other_cuts = Annotation(1, WORDS, from_words(["研究生", "命"]), SentenceStatus.CHANGED)
    sent = Exchange("news", "PKU", "C", [other_cuts])
    exchanges.receive(
        s.owner, project, sent, "c.jsonl", exchanges.preview(s.owner, project, sent, "C")
    )
    (s.dispute,) = gold.disputes(judge, project, None).open
    gold.rule(judge, project, s.dispute, [2])
    with annotator.writing() as transaction:
        saved = list(annotations.saved(annotator, first).values())
        s.recut = annotations.write_work_change(transaction, None, first, "recut", "", saved)
    (s.project,) = projects.listed(s.owner)


def keep_nothing(database):
    """Every try meets the same scene."""
    writing = database.writing

    @contextmanager
    def rehearsing():
        with writing() as connection:
            connection.commit = lambda: None
            yield connection
            connection.rollback()

    database.writing = rehearsing


def result_of(outcome):
    if isinstance(outcome, Job):
        assert outcome.wait(120)
        if outcome.error:
            raise outcome.error
        return outcome.result
    return outcome


def is_let_through(row, workspace):
    try:
        result = result_of(row.use(workspace, *row.arguments))
    except NotPermittedError:
        return False
    except CijieError as error:
        # A visitor's own database lacks the thing, and a name finds only what she sees.
        if row.gets and (workspace.person.is_guest or "no stored dictionary" in str(error)):
            return False
        if row.gets:
            raise
        return True
    return bool(row.gets(result))


def title(use):
    return f"{use.__module__.rpartition('.')[2]}.{use.__name__}"


@pytest.mark.parametrize("rows", TABLE)
def test_a_use_serves_those_in_its_row_and_nobody_else(scene, rows):
    wrong = []
    for number, row in enumerate(scene.rows[rows]):
        people = {name: scene.people[name] for name in SIGNED_IN} | {"visitor": guest_workspace()}
        served = {name for name, workspace in people.items() if is_let_through(row, workspace)}
        if served != row.who:
            wrong.append(f"{number} {title(row.use)}: +{served - row.who} -{row.who - served}")
    assert not wrong, "\n".join(wrong)


def test_every_use_refuses_someone_who_has_signed_out(scene):
    served = []
    for name, row in product(scene.people.keys() - SIGNED_IN, chain(*scene.rows.values())):
        with suppress(SignedOutError):
            row.use(scene.people[name], *row.arguments)
            served.append((title(row.use), name))
    assert not served


def test_every_use_has_a_row(scene):
    uses = {
        title(use)
        for module in pkgutil.walk_packages(workbench.__path__, f"{workbench.__name__}.")
        for name, use in inspect.getmembers(import_module(module.name), inspect.isfunction)
        if use.__module__ == module.name
        and not name.startswith("_")
        and "workspace" in inspect.signature(use).parameters
    }
    assert uses == {title(row.use) for rows in scene.rows.values() for row in rows}
