// Starts Swagger UI. It takes the place of the file of this name in Swagger UI's own distribution.
window.onload = () => {
  window.ui = SwaggerUIBundle({
    url: "/openapi.json",
    dom_id: "#swagger-ui",
    deepLinking: true,
    presets: [SwaggerUIBundle.presets.apis, SwaggerUIStandalonePreset],
    layout: "StandaloneLayout",
    // Opening the list of schemas resolves all of them, which takes many seconds.
    defaultModelsExpandDepth: 0,
    // The default validator is a badge from another host.
    validatorUrl: "none",
  });
  // An app's origin is its client_id, and this page is an app like any other.
  window.ui.initOAuth({ clientId: location.origin, usePkceWithAuthorizationCodeGrant: true });
};
