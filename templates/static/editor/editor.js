import { keepDrafts } from "./drafts.js";
import { bindKeys } from "./keys.js";

const form = document.querySelector("form.editor");
const { code } = form.elements;
const lines = form.querySelector(".lines");

function numberLines() {
  lines.textContent = code.value.split("\n").map((_, index) => index + 1).join("\n");
  lines.scrollTop = code.scrollTop;
}

bindKeys(code);
code.addEventListener("input", numberLines);
code.addEventListener("scroll", () => (lines.scrollTop = code.scrollTop));
keepDrafts(form);
numberLines();
