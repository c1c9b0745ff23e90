// A dialog, such as Streamlit's notice of a lost connection, takes the keyboard. When it closes it
// cannot hand it back to the grid or an editor, which live in shadow trees. This does.

window.cijieKeyboard ??= (() => {
  let holder = null;
  const closing = new MutationObserver(() => {
    if (document.querySelector("[role=dialog]")) return;
    closing.disconnect();
    requestAnimationFrame(() => document.activeElement === document.body && holder?.focus({ preventScroll: true }));
  });
  // Focus that moves within a shadow tree is not heard here, so keys and clicks are too.
  for (const type of ["focusin", "keyup", "click"]) {
    document.addEventListener(type, ({ target }) => {
      if (target.closest?.("[role=dialog]")) closing.observe(document.body, { childList: true, subtree: true });
      else if (!document.querySelector("[role=dialog]")) holder = target.shadowRoot?.activeElement;
    });
  }
  return closing;
})();
