// Builds elements. Strings become text nodes, so no name, note or log is ever read as markup.

/** h("p.notice.error", {role: "status"}, ...children). Null and false are left out. */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key.replace(/^on/, ""), value);
    else if (present(value)) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** As `h`, for an element of an SVG picture. */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(present));
  return element;
}

/** As `fill` with as many elements as last time, but those that have not changed stay in place. */
export function refill(element, children) {
  children.forEach((child, at) => {
    const old = element.children[at];
    if (!old) element.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
}

const present = (value) => value !== null && value !== undefined && value !== false;

export const range = (length) => Array.from({ length }, (_, index) => index);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function inPoints(score) {
  const rounded = Number(score.toFixed(3));
  return `${rounded < 0 ? "−" : ""}${counted(Math.abs(rounded), "point")}`;
}
