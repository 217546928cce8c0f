// The part of the address after "#", such as move=12&seat=1. Other keys belong to the host page.

const fields = () => new URLSearchParams(location.hash.slice(1));

/** The whole number under this key, or null. */
export function readNumber(key) {
  const value = fields().get(key) ?? "";
  return /^\d{1,9}$/.test(value) ? Number(value) : null;
}

/** Sets keys, or removes those that are null, with no new entry in the history. */
export function writeNumbers(numbers) {
  const next = fields();
  for (const [key, value] of Object.entries(numbers)) {
    if (value === null) next.delete(key);
    else next.set(key, value);
  }
  const address = new URL(location.href);
  address.hash = next;
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}
