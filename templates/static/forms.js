// The server answers a form that is sent twice as it did the first time. This tells it when a
// form is meant anew, and keeps a double click from pressing whatever the first click brought up.

let pageView;

// Coming back to a page, and sending its form again, is a new decision.
addEventListener("pageshow", () => {
  pageView = Math.random().toString(36).slice(2);
});

document.addEventListener("formdata", ({ target, formData }) => {
  if (pageView && target.matches("[method=post]")) formData.set("page_view", pageView);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.type === "submit" && button.form) event.preventDefault();
});
