// The keys that make a textarea fit for code.

// Unlike setRangeText, this leaves the change on the browser's undo stack.
export function type(text) {
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function lineStart(code, position) {
  return code.value.slice(0, position).lastIndexOf("\n") + 1;
}

function indentUnit(code) {
  return code.value.match(/^(\t| {2}(?=\S)| {4})/m)?.[1] ?? "    ";
}

function shiftLines(code, outwards) {
  const { selectionStart: start, selectionEnd: end, value } = code;
  const unit = indentUnit(code);
  const from = lineStart(code, start);
  const lineEnd = value.indexOf("\n", end > start ? end - 1 : end);
  const to = lineEnd < 0 ? value.length : lineEnd;
  const before = value.slice(from, to);
  const after = outwards
    ? before.replace(new RegExp(`^(\t| {1,${unit.length}})`, "gm"), "")
    : before.replace(/^(?=.)/gm, unit);
  if (after === before) return;
  code.setSelectionRange(from, to);
  type(after);
  const movedEnd = Math.max(from, end + after.length - before.length);
  code.setSelectionRange(start === end ? movedEnd : from, movedEnd);
}

function breakLine(code) {
  const line = code.value.slice(lineStart(code, code.selectionStart), code.selectionStart);
  const opensBlock = /[:{[(]\s*$/.test(line);
  type(`\n${line.match(/^[ \t]*/)[0]}${opensBlock ? indentUnit(code) : ""}`);
}

export function bindKeys(code) {
  let leaving = false; // after Escape, Tab moves the focus as it does elsewhere
  code.addEventListener("blur", () => (leaving = false));
  code.addEventListener("keydown", (event) => {
    if (event.isComposing || event.key === "Shift") return;
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Tab" && !leaving && !command && !event.altKey) {
      event.preventDefault();
      if (event.shiftKey || code.selectionStart < code.selectionEnd) shiftLines(code, event.shiftKey);
      else type(indentUnit(code));
    } else if (event.key === "Enter") {
      event.preventDefault();
      if (command) code.form.requestSubmit();
      else breakLine(code);
    }
    leaving = event.key === "Escape";
  });
}
