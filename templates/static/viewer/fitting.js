// The viewer is measured in em, so a font size makes it fit a short window, or fill the screen.

const WIDTH_EM = 62;
const BASE_PX = 16;
const MARGIN_PX = 4;
const TABLE_SCALES = [1, 0.95, 0.9, 0.85, 0.8, 0.75]; // any smaller, and cards are hard to read

export function toggleFullScreen(root) {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) root.requestFullscreen();
}

/** `content` holds the `stage` and the controls, which are to be in sight together. */
export function fit(root, content, stage, reserveRoom) {
  for (const part of [root, stage]) part.style.removeProperty("font-size");
  reserveRoom();
  if (document.fullscreenElement === root && innerWidth >= innerHeight) fillScreen(root, content);
  else shrinkToWindow(content, stage);
}

function shrinkToWindow(content, stage) {
  // Unlike innerHeight, this stays the same when a phone's address bar slides away.
  const height = document.documentElement.clientHeight;
  const above = content.getBoundingClientRect().top + scrollY;
  // If possible the controls are in sight as the page opens; if not, once it is scrolled.
  for (const room of [height - above - MARGIN_PX, height]) {
    for (const scale of TABLE_SCALES) {
      stage.style.fontSize = `${scale}em`;
      if (content.offsetHeight <= room) return;
    }
  }
}

function fillScreen(root, content) {
  const widest = innerWidth / WIDTH_EM;
  root.style.fontSize = `${widest}px`;
  const room = innerHeight - 2 * BASE_PX;
  root.style.fontSize = `${widest * Math.min(1, room / content.offsetHeight)}px`;
}
