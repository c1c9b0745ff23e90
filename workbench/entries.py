"""A dictionary's entries. A use that finds nothing to change returns None."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import NamedTuple

from cijie.core.dictionary.entry import SPLIT_MARK, Entry, Identity, Kind, make_entry
from cijie.core.errors import CijieError
from cijie.core.names import unused_name
from cijie.core.text.folding import key_of
from cijie.db.database import Transaction
from cijie.db.dictionaries import rows
from cijie.db.dictionaries.catalogue import StoredDictionary
from cijie.db.dictionaries.history import Action, Change, Draft
from cijie.db.dictionaries.rows import StoredEntry as StoredEntry
from cijie.db.dictionaries.search import Page as Page
from cijie.db.dictionaries.search import search_entries
from cijie.workbench.dictionaries import begin, current, find_named, seen_by
from cijie.workbench.person import Person
from cijie.workbench.workspace import Permission, Workspace

MOST_ENTRIES = 2_000_000
MOST_GUEST_ENTRIES = 500


class NewDictionary(NamedTuple):
    name: str


# A dictionary as the user saw it, a new one, or a command's name for one that is made if need be.
Target = StoredDictionary | NewDictionary | str


class Imported(NamedTuple):
    change: Change | None  # None if nothing was new
    already_present: set[int]  # indices into the entries given


def listed(workspace: Workspace, dictionary_id: int) -> list[Entry]:
    """In the order in which they were added."""
    with workspace.reading(Permission.ENTRIES) as transaction:
        current(transaction, workspace.person, dictionary_id)
        return rows.in_order(transaction, dictionary_id)


def for_word(workspace: Workspace, dictionary_id: int, word: str) -> list[Entry]:
    """The entries for exactly this string, which may be written with a split's bars."""
    keys = list({key_of(spelling).strip() for spelling in (word, word.replace(SPLIT_MARK, ""))})
    with workspace.reading(Permission.ENTRIES) as transaction:
        current(transaction, workspace.person, dictionary_id)
        return [row.entry for row in rows.with_keys(transaction, dictionary_id, keys)]


def holders(
    workspace: Workspace, wanted: Sequence[Entry]
) -> dict[Identity, dict[StoredDictionary, Entry]]:
    """The dictionaries in use that have each of these, and the whole entry as each has it."""
    found: dict[Identity, dict[StoredDictionary, Entry]] = defaultdict(dict)
    with workspace.reading(Permission.ENTRIES) as transaction:
        for stored in (
            stored for stored in seen_by(transaction, workspace.person) if stored.active
        ):
            for _, entry in rows.with_keys(transaction, stored.id, [e.key for e in wanted]):
                found[entry.identity][stored] = entry
    return found


def search(
    workspace: Workspace,
    dictionary_id: int,
    query: str = "",
    kind: Kind | None = None,
    offset: int = 0,
    limit: int | None = 50,
) -> Page:
    """Entries that hold `query` in their word or note: an exact match, then the newest."""
    with workspace.reading(Permission.ENTRIES) as transaction:
        dictionary = current(transaction, workspace.person, dictionary_id)
        return search_entries(transaction, dictionary, query, kind, offset, limit)


def add(workspace: Workspace, target: Target, new: Sequence[Entry]) -> list[Change | None]:
    """Each takes the place of any for its string and criteria, unless that is news to the user."""
    with workspace.writing(Permission.ENTRIES) as transaction:
        dictionary = _open(transaction, workspace.person, target)
        seen = target.revision if isinstance(target, StoredDictionary) else None
        return [_add(workspace, transaction, dictionary.id, seen, entry) for entry in new]


def add_in_use(
    workspace: Workspace, target: StoredDictionary | None, entry: Entry, new_name: str
) -> Change | None:
    """Add an entry that is to take effect. With none of her own in use, a dictionary is made."""
    with workspace.writing(Permission.ENTRIES) as transaction:
        known = seen_by(transaction, workspace.person)
        name = unused_name(new_name, [stored.name for stored in known])
        hers = (d for d in known if d.active and workspace.person.owns(d.ownership))
        dictionary = _open(transaction, workspace.person, target or next(hers, name))
        if not dictionary.active:
            raise CijieError(
                "{name} has been switched off meanwhile, so nothing was added.",
                name=dictionary.name,
            )
        return _add(workspace, transaction, dictionary.id, target.revision if target else 0, entry)


def import_entries(
    workspace: Workspace, target: Target, new: Sequence[Entry], source: str = ""
) -> Imported:
    """Add, all or none, the entries that the dictionary lacks."""
    held = _repeats(new)
    with workspace.writing() as transaction:
        if not new:
            return Imported(None, held)
        dictionary = _open(transaction, workspace.person, target)
        held |= rows.present(transaction, dictionary.id, new) if dictionary.size else set()
        lacking = [entry for index, entry in enumerate(new) if index not in held]
        if not lacking:
            return Imported(None, held)
        _check_size(workspace, dictionary.size + len(lacking))
        action = Action.IMPORT if source else Action.ADD
        draft = Draft(
            transaction,
            workspace.person.account_id,
            dictionary.id,
            action,
            source or _summary(lacking),
        )
        draft.append(lacking)
        return Imported(draft.finish(), held)


def edit(
    workspace: Workspace, dictionary_id: int, seen: StoredEntry, wanted: Entry
) -> Change | None:
    """Apply what differs between `seen` and `wanted`, keeping others' edits to other fields."""
    with workspace.writing(Permission.ENTRIES) as transaction:
        current(transaction, workspace.person, dictionary_id)
        stored = rows.numbered(transaction, dictionary_id, seen.number)
        if stored is None:
            raise CijieError(
                "{entry} was removed meanwhile. Add it again, or undo that in the history.",
                entry=seen.entry.text,
            )
        merged = _merge(seen.entry, stored, wanted)
        if merged == stored:
            return None
        is_another = merged.identity != stored.identity
        if is_another and rows.present(transaction, dictionary_id, [merged]):
            raise CijieError("The dictionary has {entry} already.", entry=merged.text)
        subject = " → ".join(dict.fromkeys([stored.text, merged.text]))
        draft = Draft(transaction, workspace.person.account_id, dictionary_id, Action.EDIT, subject)
        draft.remove([seen.number])
        draft.put([StoredEntry(seen.number, merged)])
        return draft.finish()


def remove(workspace: Workspace, dictionary_id: int, seen: Sequence[Entry]) -> Change:
    """All or none, and only if each is still as the user saw it."""
    with workspace.writing(Permission.ENTRIES) as transaction:
        current(transaction, workspace.person, dictionary_id)
        same_string = rows.with_keys(transaction, dictionary_id, list({e.key for e in seen}))
        doomed = set(seen)
        found = sorted(row for row in same_string if row.entry in doomed)
        if not found or (changed := doomed - {row.entry for row in found}):
            raise CijieError(
                "{entry} was changed or removed meanwhile, so nothing was removed. Look again.",
                entry=_summary(list(changed if found else seen)),
            )
        subject = _summary([row.entry for row in found])
        draft = Draft(
            transaction, workspace.person.account_id, dictionary_id, Action.REMOVE, subject
        )
        draft.remove([row.number for row in found])
        return draft.finish()


def _open(transaction: Transaction, person: Person, target: Target) -> StoredDictionary:
    if isinstance(target, StoredDictionary):
        return current(transaction, person, target.id)
    if isinstance(target, NewDictionary):
        made = begin(transaction, person, target.name).finish()
        return current(transaction, person, made.dictionary_id)
    found = find_named(seen_by(transaction, person), person, target)
    return found or _open(transaction, person, NewDictionary(target))


def _add(
    workspace: Workspace,
    transaction: Transaction,
    dictionary_id: int,
    seen_revision: int | None,
    entry: Entry,
) -> Change | None:
    same_string = rows.with_keys(transaction, dictionary_id, [entry.key])
    rivals = sorted(row for row in same_string if row.entry.criteria == entry.criteria)
    for _, old in rivals:
        frequency = old.frequency if entry.frequency is None else entry.frequency
        note, tag = entry.note or old.note, entry.tag or old.tag
        entry = replace(entry, note=note, frequency=frequency, tag=tag)
    folded = [replace(e, text=key_of(e.text)) for e in (entry, *(row.entry for row in rivals))]
    if folded[1:] == folded[:1]:
        return None
    for number, old in rivals if seen_revision is not None else ():
        if rows.numbered(transaction, dictionary_id, number, since=seen_revision or 0):
            raise CijieError(
                "Someone has just entered {entry}, so yours was not added. "
                "Look at that entry, and add yours again to replace it.",
                entry=f"{old.text} ({old.note})" if old.note else old.text,
            )
    draft = Draft(
        transaction,
        workspace.person.account_id,
        dictionary_id,
        Action.EDIT if rivals else Action.ADD,
        entry.text,
    )
    if rivals:
        draft.remove([row.number for row in rivals])
        draft.put([StoredEntry(rivals[0].number, entry)])
    else:
        _check_size(workspace, draft.size + 1)
        draft.append([entry])
    return draft.finish()


def _check_size(workspace: Workspace, size: int) -> None:
    if size > (limit := MOST_GUEST_ENTRIES if workspace.person.is_guest else MOST_ENTRIES):
        raise CijieError(
            "A dictionary here holds up to {limit} entries, and this would make {size}.",
            limit=f"{limit:,}",
            size=f"{size:,}",
        )


def _merge(seen: Entry, stored: Entry, wanted: Entry) -> Entry:
    merged = {}
    for field in fields(Entry):
        base, theirs, mine = (getattr(entry, field.name) for entry in (seen, stored, wanted))
        if mine != base and theirs not in (base, mine):
            raise CijieError(
                "Someone else changed {entry} meanwhile, so your edit was not applied. "
                "Look at it again.",
                entry=seen.text,
            )
        merged[field.name] = theirs if mine == base else mine
    return make_entry(**merged)


def _repeats(new: Sequence[Entry]) -> set[int]:
    # Bare strings rule most entries out at a fraction of the cost of their identities.
    folded = [key_of(entry.text).strip() for entry in new]
    uses, firsts = Counter(folded), dict[Identity, int]()
    suspects = (index for index, text in enumerate(folded) if uses[text] > 1)
    return {index for index in suspects if firsts.setdefault(new[index].identity, index) != index}


def _summary(changed: Sequence[Entry]) -> str:
    return "、".join(entry.text for entry in changed[:3]) + ("…" if len(changed) > 3 else "")
