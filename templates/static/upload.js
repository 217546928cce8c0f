// The server refuses a file that is too large, but a browser that is still sending it may never
// show that answer.
for (const input of document.querySelectorAll("input[data-most-bytes]")) {
  input.addEventListener("change", () => {
    const most = Number(input.dataset.mostBytes);
    const tooLarge = input.files[0]?.size > most;
    input.setCustomValidity(tooLarge ? `An upload may be ${most / 2 ** 20} MB at most.` : "");
    input.reportValidity();
  });
}
