// Keyboard shortcuts: "/" goes to the search box, and "j" and "k" step through the posts listed.

function step(by) {
  const links = [...document.querySelectorAll("[data-step]")];
  links[Math.max(links.indexOf(document.activeElement) + by, 0)]?.focus();
}

function goToSearch() {
  const box = document.getElementById("query");
  if (box) box.select();
  else location.assign("/search#query");
}

const SHORTCUTS = new Map([
  ["/", goToSearch],
  ["j", () => step(1)],
  ["k", () => step(-1)],
]);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  const shortcut = SHORTCUTS.get(event.key);
  if (shortcut && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    shortcut();
  }
});
