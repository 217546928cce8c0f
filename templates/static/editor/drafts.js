// A draft is kept for each starter or version that it began from, until the arena has stored it or
// forget.js removes it. It holds code and its game. The bot's name belongs to one visit, and is kept
// in the history entry, or an old draft could replace a bot that its author did not mean.

import { type } from "./keys.js";

const read = (storage, key) => JSON.parse(storage.getItem(key));

export function keepDrafts(form) {
  const { code, game, name } = form.elements;
  const key = form.dataset.draft;
  const refused = "refused" in form.dataset; // the page then holds what was sent, not the origin
  const notice = form.querySelector("#draft");
  const otherGame = form.querySelector("#draft-game");
  const isChanged = () => refused || code.value !== code.defaultValue;
  const titleOf = (slug) => [...game.options].find((option) => option.value === slug)?.text;

  function keep() {
    if (isChanged()) localStorage.setItem(key, JSON.stringify({ code: code.value, game: game.value }));
    else localStorage.removeItem(key);
    notice.hidden = refused || !isChanged();
    otherGame.textContent = "";
  }
  const keepVisit = () => history.replaceState({ key, game: game.value, name: name.value }, "");

  const sent = read(sessionStorage, "sent");
  sessionStorage.removeItem("sent");
  const arrived = sent?.code === code.defaultValue;
  if (arrived) {
    if (!refused) localStorage.removeItem(sent.key);
    code.setSelectionRange(sent.caret, sent.caret);
    code.scrollTop = sent.scroll;
    if (sent.focused) code.focus({ preventScroll: true });
  } else if (!refused) {
    const unsent = sent?.key === key && sent.address === location.pathname + location.search;
    const draft = read(localStorage, key) ?? (unsent ? sent : null);
    const visit = history.state?.key === key ? history.state : unsent ? sent : null;
    if (draft) code.value = draft.code;
    if (visit) [game.value, name.value] = [visit.game, visit.name];
    else if (draft && !("gameAsked" in form.dataset)) game.value = draft.game;
    if (unsent) keep();
    if (draft && draft.game !== game.value) otherGame.textContent = `It was for ${titleOf(draft.game)}.`;
  }
  notice.hidden = refused || !isChanged();

  form.addEventListener("input", (event) => {
    keep();
    if (event.target !== code) keepVisit();
  });
  form.addEventListener("submit", () => {
    const fields = { code: code.value, game: game.value, name: name.value };
    const focused = document.activeElement === code;
    const place = { caret: code.selectionEnd, scroll: code.scrollTop, focused };
    const address = location.pathname + location.search;
    sessionStorage.setItem("sent", JSON.stringify({ key, address, ...fields, ...place }));
  });
  notice.querySelector("button").addEventListener("click", () => {
    code.focus();
    code.select();
    type(code.defaultValue); // so that undo brings the draft back
  });

  // Its author has signed out, in another tab or since this page was left.
  function leaveIfSignedOut() {
    const player = localStorage.getItem("player");
    if (player === null || player === document.body.dataset.player) return;
    form.remove();
    location.replace(location.pathname + location.search);
  }
  addEventListener("storage", (event) => event.key === "player" && leaveIfSignedOut());
  addEventListener("pageshow", (event) => event.persisted && leaveIfSignedOut());
}
