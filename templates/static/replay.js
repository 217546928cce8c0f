// Puts the replay viewer on a page of the site.

import { withWholeBoards } from "./viewer/changes.js";
import { createViewer } from "./viewer/viewer.js";

const element = document.getElementById("viewer");
const annotations = JSON.parse(document.getElementById("annotations")?.textContent ?? "{}");

async function load(seat) {
  const response = await fetch(element.dataset.frames + (seat === null ? "" : `?seat=${seat}`));
  if (response.status === 410) throw new Error("It is no longer kept.");
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return withWholeBoards(await response.json());
}

createViewer(element).open({ load, annotations });
