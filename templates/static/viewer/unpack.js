// Rebuilds a replay from what engine/replay/packing.py wrote.

import { applyChanges } from "./changes.js";

export async function unpack(packed, seat) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { replay, moves } = await new Response(stream).json();
  let frame = {};
  const frames = moves.map((perspectives, index) => {
    const [changes, boardChanges] = perspectives[seat === null ? 0 : seat + 1];
    frame = { ...frame, ...changes, index, board: applyChanges(frame.board, boardChanges) };
    return frame;
  });
  return { ...replay, seat, frames };
}
