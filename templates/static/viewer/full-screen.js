// Full screen. The viewer is measured in em, so one font size makes it fit any screen.

const WIDTH_EM = 62;
const BASE_PX = 16;

export function toggleFullScreen(root) {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) root.requestFullscreen();
}

export function fitScreen(root, content) {
  root.style.removeProperty("font-size");
  if (document.fullscreenElement !== root || innerWidth < innerHeight) return;
  const widest = innerWidth / WIDTH_EM;
  root.style.fontSize = `${widest}px`;
  const room = innerHeight - 2 * BASE_PX;
  root.style.fontSize = `${widest * Math.min(1, room / content.offsetHeight)}px`;
}
