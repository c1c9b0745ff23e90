// `data.html` comes from table.py, which escapes all text.
export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".frame");
  if (frame.dataset.html !== data.html) frame.innerHTML = frame.dataset.html = data.html;
  frame.onclick = ({ target }) => {
    const button = target.closest("button[value]");
    if (button) setTriggerValue("chosen", button.value);
  };
}
