"""One module for each command. They import the engine inside functions, to start fast."""
