"""`cijie migrate`"""

from contextlib import closing


def command() -> None:
    """Bring the database up to date. Every command that opens it does so too.

    The database is at DATABASE_URL, or else in the data folder.

    \b
    Example, as the release step of a deployment:
      cijie migrate
    """
    from cijie.db.database import locate_database
    from cijie.db.revisions import LATEST

    with closing(locate_database()) as database:
        found = database.migrate()
    if found == LATEST:
        print(f"{database.place} is up to date (schema {LATEST}).")
    elif found:
        print(f"Migrated {database.place} from schema {found} to {LATEST}.")
    else:
        print(f"Set up {database.place} (schema {LATEST}).")
