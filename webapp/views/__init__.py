"""One package a page, each with a `page.render()`."""
