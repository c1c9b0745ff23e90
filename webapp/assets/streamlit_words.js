// Streamlit's own widgets speak only English. This rewords them while the page is in another
// language. PHRASES gives, for each part of the page, the phrases that only Streamlit puts there,
// so a user's text is never touched. In a phrase, {} stands for any text.

const ATTRIBUTES = ["aria-label", "title", "placeholder"];
const reworded = new WeakMap(); // by text node or attribute: what it said, and what it says now

function patternOf(english) {
  const literal = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  // A button's label may go on to name its table or chart.
  return new RegExp(`^${literal.replaceAll("{}", "(.+)")}(?=$|: )`);
}

const scopes = Object.entries(PHRASES).map(([selector, phrases]) => ({
  selector,
  phrases: Object.entries(phrases).map(([english, translation]) => ({ pattern: patternOf(english), translation })),
}));

function* wordsIn(element) {
  yield* ATTRIBUTES.map((name) => element.getAttributeNode(name)).filter(Boolean);
  for (const child of element.childNodes) {
    if (child instanceof Text) yield child;
    else if (child instanceof Element && !child.matches("[translate=no]")) yield* wordsIn(child);
  }
}

function reword(node, phrases) {
  const known = reworded.get(node);
  const isOurs = known?.shown === node.nodeValue;
  if (document.documentElement.lang === "en") {
    if (isOurs) node.nodeValue = known.english;
    return;
  }
  const english = node.nodeValue;
  const phrase = !isOurs && phrases.find(({ pattern }) => pattern.test(english));
  if (!phrase) return;
  node.nodeValue = english.replace(phrase.pattern, phrase.translation);
  reworded.set(node, { english, shown: node.nodeValue });
}

function rewordPage() {
  isDue = false;
  for (const { selector, phrases } of scopes) {
    for (const element of document.querySelectorAll(selector)) {
      for (const node of wordsIn(element)) reword(node, phrases);
    }
  }
}

// Once for each frame, and before it is painted.
let isDue = false;
window.cijieRewording?.disconnect();
window.cijieRewording = new MutationObserver(() => (isDue ||= Boolean(requestAnimationFrame(rewordPage))));
window.cijieRewording.observe(document.documentElement, {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: [...ATTRIBUTES, "lang"],
});
rewordPage();
