"""Text with a button that copies it. Turning off Streamlit's data export removes its own."""

import streamlit as st

_SCRIPT = """
export default ({ data, parentElement }) => {
  const button = parentElement.querySelector("button");
  const write = (event) => {
    event.clipboardData.setData("text/plain", data.text);
    event.preventDefault();
  };
  button.textContent = data.label;
  button.onblur = () => (button.textContent = data.label);
  button.onclick = () => {
    document.addEventListener("copy", write);
    button.textContent = document.execCommand("copy") ? "Copied" : "Select the text to copy it";
    document.removeEventListener("copy", write);
  };
};
"""
"""`navigator.clipboard` would be shorter, but does not exist on plain HTTP."""

_STYLE = """
button {
  width: 100%;
  min-height: 2.5rem;
  font: inherit;
  font-size: 0.875rem;
  color: var(--st-text-color);
  background: none;
  border: 1px solid var(--st-border-color);
  border-radius: var(--st-button-radius);
  cursor: pointer;
}
button:hover { border-color: var(--st-primary-color); }
"""


def code(text: str, noun: str, language: str | None = None, key: str = "") -> None:
    """`key` tells apart blocks with the same noun."""
    button = st.components.v2.component(
        "copy_button", html='<button aria-live="polite"></button>', css=_STYLE, js=_SCRIPT
    )
    with st.container(horizontal=True, gap="xsmall"):
        st.code(text, language=language, wrap_lines=True)
        button(key=f"copy-{noun}-{key}", data={"text": text, "label": f"Copy {noun}"}, width=120)
