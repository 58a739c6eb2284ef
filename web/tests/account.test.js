import { enterCredentials, journey } from "./support/harness.js";

journey("registering in one tab signs in the others", async ({ visit }) => {
  const page = await visit("/");
  const other = await page.context().newPage();
  await other.goto("/");
  await page.getByRole("button", { name: "Sign in" }).click();
  await enterCredentials(page, "Anne", { isNew: true });
  await other.getByRole("link", { name: "Account: anne" }).waitFor();
});
