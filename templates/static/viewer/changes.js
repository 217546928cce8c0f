// Rebuilds boards from the changes that engine/replay/changes.py wrote.

/** The value after these changes. It shares with `before` every part that did not change. */
export function applyChanges(before, changes) {
  if (Array.isArray(changes)) return changes[0];
  const after = Array.isArray(before) ? [...before] : { ...before };
  for (const [key, change] of Object.entries(changes)) {
    after[key] = applyChanges(before[key], change);
  }
  return after;
}

/** A replay with whole boards, from one in which each frame has only its board's changes. */
export function withWholeBoards(replay) {
  let board;
  const frames = replay.frames.map((frame) => {
    board = applyChanges(board, frame.board);
    return { ...frame, board };
  });
  return { ...replay, frames };
}
