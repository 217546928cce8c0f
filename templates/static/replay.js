// Puts the replay viewer on a page of the site.

import { withWholeBoards } from "./viewer/changes.js";
import { createViewer } from "./viewer/viewer.js";

const element = document.getElementById("viewer");
const dataOf = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

async function load(seat) {
  const response = await fetch(element.dataset.frames + (seat === null ? "" : `?seat=${seat}`));
  if (response.status === 410) throw new Error("It is no longer kept.");
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return withWholeBoards(await response.json());
}

const viewer = createViewer(element);
viewer.open({ load, annotations: dataOf("annotations") ?? {}, review: dataOf("review-graph") });

// The review's section asks for itself again until it has the graph.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const review = target.id === "review" && dataOf("review-graph");
  if (review) viewer.showReview(review);
});

// A redirect keeps the fragment, so the page comes back at the same move.
document.addEventListener("submit", ({ target }) => {
  if (target.closest("#review")) target.action = new URL(location.hash, target.action);
});

// A link to a move lies under the viewer, which may be out of sight.
document.addEventListener("click", ({ target }) => {
  if (!target.closest(".review-moves a")) return;
  element.scrollIntoView();
  viewer.focus();
});
