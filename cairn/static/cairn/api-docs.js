const root = document.querySelector("#api");
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);

// Swagger UI nests a link inside each button, and skips a level of headings. Both trip up a screen reader.
const forScreenReaders = ({ React: { createElement: element, Fragment } }) => ({
  components: { DeepLink: ({ text }) => element("span", null, text) },
  wrapComponents: {
    InfoContainer: (Info) => (props) => element("section", { "aria-label": "About the API" }, element(Info, props)),
    operations: (Operations) => (props) =>
      element(Fragment, null, element("h2", null, "Operations"), element(Operations, props)),
  },
});

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  deepLinking: true,
  plugins: [forScreenReaders],
  validatorUrl: null, // the default is an outside service
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});
