// Fetches the drawing in a game's own folder.

import { h } from "./dom.js";
import { isPlain } from "./plain.js";

const styled = new Set();

/** A game's viewer/drawing.js, once its styles are in force. Null if its `frame` needs none. */
export async function loadDrawing(game, frame) {
  if (isPlain(frame)) return null;
  let drawing;
  try {
    drawing = await import(`../games/${game}/drawing.js`);
  } catch (error) {
    return { error }; // the table then shows the boards plainly, and says why
  }
  if (drawing.styles && !styled.has(game)) {
    await new Promise((onload, reject) => {
      const onerror = () => reject(new Error("Its styles did not arrive."));
      document.head.append(h("link", { rel: "stylesheet", href: drawing.styles, onload, onerror }));
    }).then(
      () => styled.add(game),
      (error) => (drawing = { error }),
    );
  }
  return drawing;
}
