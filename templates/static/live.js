// A region marked data-live is polled by htmx, but is left alone while that would disturb its reader.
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

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-live]") && document.hidden) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.target.matches("[data-live]") && inUse(event.target)) event.detail.shouldSwap = false;
});

// Polls share a page that was drawn for the public, so the reader's own bots are marked here.
function markOwnBots() {
  for (const row of document.querySelectorAll(`[data-owner="${document.body.dataset.player}"]`)) {
    row.classList.add("mine");
  }
}

markOwnBots();
document.addEventListener("htmx:afterSwap", markOwnBots);
