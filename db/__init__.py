"""The schema, its migrations, and one store for each subject."""
