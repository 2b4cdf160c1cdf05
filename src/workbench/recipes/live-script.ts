/** Keeps a recipe's page up to date. Only the status is announced, and only when its words change. */
export const LIVE_SCRIPT = `
const [announcement, control, details, isLive] = ["status", "control", "details", "live"].map((id) => document.getElementById(id));
let shown = announcement.textContent;
function say(text) {
  if (announcement.textContent === text) return;
  announcement.textContent = text;
  document.title = [text, document.querySelector("h1").textContent, "Teddy workbench"].join(" - ");
}
async function update() {
  const { status, button, details: figures } = await (await fetch(announcement.dataset.from)).json();
  if (control.textContent !== button.label) Object.assign(control, { textContent: button.label, value: button.action });
  if (status !== shown && isLive.checked && !details.contains(document.activeElement)) [details.innerHTML, shown] = [figures, status];
  say(status);
}
setInterval(() => update().catch(() => say("This page has lost touch with the run, which may still be going on.")), 1000);
`;
