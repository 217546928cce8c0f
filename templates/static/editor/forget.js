// Runs on every page, and removes the editor's drafts unless their author is the one signed in.
// Computers are shared, and the Clear-Site-Data header does nothing on plain http.

const { player } = document.body.dataset;
const isAnothers = (key) => key.startsWith("draft:") && !key.startsWith(`draft:${player}:`);

function forgetOthersDrafts() {
  Object.keys(localStorage).filter(isAnothers).forEach((key) => localStorage.removeItem(key));

  // Code that was submitted after its author's sign-in had ended waits in this tab, but only on
  // the page that asks them to sign in again.
  const sent = JSON.parse(sessionStorage.getItem("sent"));
  const awaitsSignIn = !player && sent?.address === new URLSearchParams(location.search).get("next");
  if (sent && isAnothers(sent.key) && !awaitsSignIn) sessionStorage.removeItem("sent");

  localStorage.setItem("player", player ?? ""); // tells the editors that are open in other tabs
}

// A page from the browser's history may be older than the last sign-in.
if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") forgetOthersDrafts();
