// A region marked data-live is polled by htmx, but is left alone while that would disturb its reader.
// When a request fails, or its reader has been signed out, the page says so.

const SENDING_MS = 15_000; // after which a form's page is taken to have stayed
const ACTION_FAILED_MS = 15_000; // for which that is shown

let sentAt = -Infinity;
let updatedAt = new Date();
let actionFailedTimer;

// htmx gives the focus back only to an element with an id.
function inUse(region) {
  const focused = document.activeElement;
  const selection = getSelection();
  return (
    (region.contains(focused) && !focused.id) ||
    (!selection.isCollapsed && selection.containsNode(region, true)) ||
    region.matches(":active")
  );
}

function showTrouble(id, shown) {
  document.getElementById(id).hidden = !shown;
}

function noteOutcome({ requestConfig }, failed) {
  if (requestConfig.verb !== "get") {
    showTrouble("action-failed", failed);
    clearTimeout(actionFailedTimer);
    actionFailedTimer = setTimeout(showTrouble, ACTION_FAILED_MS, "action-failed", false);
    return;
  }
  if (!failed) updatedAt = new Date();
  const time = updatedAt.toLocaleTimeString([], { timeStyle: "short" });
  document.getElementById("updated-at").textContent = time;
  showTrouble("stale", failed);
}

// A new copy would put another form under the second click of a slow double click.
document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented) sentAt = performance.now();
});
addEventListener("pageshow", () => (sentAt = -Infinity));

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-live]") && document.hidden) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
  const { xhr, isError, requestConfig } = detail;
  const [was, is] = [document.body.dataset.player, xhr.getResponseHeader("Arena-Player")];
  if (was && is) showTrouble("signed-out", was !== is);
  const wantsSignIn = new URL(xhr.responseURL).pathname === document.body.dataset.signIn;
  noteOutcome(detail, isError || wantsSignIn);
  const isPoll = requestConfig.verb === "get" && target.matches("[data-live]");
  const disturbs = isPoll && (inUse(target) || performance.now() < sentAt + SENDING_MS);
  if (wantsSignIn || disturbs) detail.shouldSwap = false;
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail }) => noteOutcome(detail, true));
}

// Polls share a page that was drawn for the public, so the reader's own bots are marked here.
function markOwnBots() {
  for (const row of document.querySelectorAll(`[data-owner="${document.body.dataset.playsFor}"]`)) {
    row.classList.add("mine");
  }
}

markOwnBots();
document.addEventListener("htmx:afterSwap", markOwnBots);
