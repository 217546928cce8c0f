// Fetches the drawing in a game's own folder.

import { h } from "./dom.js";

const styled = new Set();

/** The module viewer/drawing.js of the game with this slug, once its styles are in force. */
export async function loadDrawing(game) {
  const drawing = await import(`../games/${game}/drawing.js`);
  if (drawing.styles && !styled.has(game)) {
    await new Promise((onload, reject) => {
      const onerror = () => reject(new Error("Its styles did not arrive."));
      document.head.append(h("link", { rel: "stylesheet", href: drawing.styles, onload, onerror }));
    });
    styled.add(game);
  }
  return drawing;
}
