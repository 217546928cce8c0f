// A draft is kept for each starter or version that it began from, until the arena has stored it.

import { type } from "./keys.js";

const read = (storage, key) => JSON.parse(storage.getItem(key));

export function keepDrafts(form) {
  const { code, game, name } = form.elements;
  const key = form.dataset.draft;
  const refused = "refused" in form.dataset; // the page then holds what was sent, not the origin
  const notice = form.querySelector("#draft");
  const isChanged = () => refused || code.value !== code.defaultValue;

  const sent = read(sessionStorage, "sent");
  sessionStorage.removeItem("sent");
  const arrived = sent?.code === code.defaultValue;
  if (arrived && !refused) localStorage.removeItem(sent.key);

  const draft = read(localStorage, key);
  if (draft && !refused && !arrived) {
    [code.value, game.value, name.value] = [draft.code, draft.game, draft.name];
  }
  notice.hidden = refused || !isChanged();
  if (arrived) {
    code.setSelectionRange(sent.caret, sent.caret);
    code.scrollTop = sent.scroll;
    if (sent.focused) code.focus({ preventScroll: true });
  }

  form.addEventListener("input", () => {
    const draft = { code: code.value, game: game.value, name: name.value };
    if (isChanged()) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
    notice.hidden = refused || !isChanged();
  });
  form.addEventListener("submit", () => {
    const focused = document.activeElement === code;
    const place = { caret: code.selectionEnd, scroll: code.scrollTop, focused };
    sessionStorage.setItem("sent", JSON.stringify({ key, code: code.value, ...place }));
  });
  notice.querySelector("button").addEventListener("click", () => {
    code.focus();
    code.select();
    type(code.defaultValue); // so that undo brings the draft back
  });
}
