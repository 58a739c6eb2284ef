import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";

/**
 * Asks what is wrong with something, and tells the admins.
 * @param {Schema<"ReportKind">} kind
 * @param {string} subject Its id.
 */
export function showReport(kind, subject) {
  const reason = h("textarea", {
    name: "/reason",
    rows: 4,
    maxlength: 4000,
    required: true,
    autofocus: true,
  });
  return openDialog(`Report this ${kind}`, (close) => {
    const send = async () => {
      await api.post("/reports", { body: { kind, subject, reason: reason.value } });
      close();
      toast("The admins have your report.");
    };
    return form(
      send,
      field("What is wrong with it?", reason, "Only this site's admins read it."),
      h("button.primary", "Send the report"),
    );
  });
}
