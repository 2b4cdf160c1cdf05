/**
 * Keeps a recipe's page up to date. Only the status is announced, and only when its words change.
 * The details are left alone while the focus is in them, or a screen reader would lose its place.
 */
export const LIVE_SCRIPT = `
const [announcement, control, details] = ["status", "control", "details"].map((id) => document.getElementById(id));
let shown;
function say(text) {
  if (announcement.textContent !== text) announcement.textContent = text;
}
async function update() {
  const parts = await (await fetch(announcement.dataset.from)).json();
  if (control.textContent !== parts.button.label) Object.assign(control, { textContent: parts.button.label, value: parts.button.action });
  if (parts.status !== shown && !details.contains(document.activeElement)) [details.innerHTML, shown] = [parts.details, parts.status];
  say(parts.status);
}
setInterval(() => update().catch(() => say("The workbench is not answering. Training may still be going on.")), 1000);
shown = announcement.textContent;
`;
