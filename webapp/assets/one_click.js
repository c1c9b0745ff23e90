// The second click of a double click would land on what the first one brought: the next sentence,
// the next ruling. Buttons that step through something, such as a pager's, are left alone.
const ACTS = '[data-testid^="stBaseButton-"], [data-action=accept], [data-action=unsure], .recut button';
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.composedPath().some((node) => node.matches?.(ACTS))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  },
  { capture: true },
);
