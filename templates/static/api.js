const routes = document.getElementById("routes");
// With no validator, the page asks nothing of any other site.
SwaggerUIBundle({ domNode: routes, url: routes.dataset.document, deepLinking: true, validatorUrl: null, defaultModelsExpandDepth: -1 });

const dark = matchMedia("(prefers-color-scheme: dark)");
const follow = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", follow);
follow();
