// While the element #live is marked busy, keeps it as the server would render it now.

const PAUSE_MS = 1000;

// Parts that have not changed stay in place, so that a button keeps its focus and its click.
function update(shown, fresh) {
  const [old, now] = [[...shown.childNodes], [...fresh.childNodes]];
  if (!shown.cloneNode().isEqualNode(fresh.cloneNode()) || old.length !== now.length) {
    shown.replaceWith(fresh);
  } else {
    old.forEach((part, index) => update(part, now[index]));
  }
}

while (document.querySelector("#live[data-busy]")) {
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  const response = await fetch(location.href).catch(() => null);
  if (!response) continue;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live");
  if (fresh) update(document.getElementById("live"), fresh);
  else document.querySelector("main").replaceWith(page.querySelector("main"));
}
