"""`cijie migrate`"""

from cijie.workbench.backups import migrate


def command() -> None:
    """Bring the database up to date. Every command that opens it does so too.

    The database is at DATABASE_URL, or else in the data folder.

    \b
    Example, as the release step of a deployment:
      cijie migrate
    """
    place, found, latest = migrate()
    if found == latest:
        print(f"{place} is up to date (schema {latest}).")
    elif found:
        print(f"Migrated {place} from schema {found} to {latest}.")
    else:
        print(f"Set up {place} (schema {latest}).")
