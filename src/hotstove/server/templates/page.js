// Keys: j and k move, 1 to 6 change the page, / searches, and a letter goes to the control that shows it.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    const rows = [...document.querySelectorAll("[data-row]")];
    let at = rows.indexOf(document.activeElement);
    if (at < 0) at = rows.findIndex((row) => row.hasAttribute("aria-current"));
    rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
    return;
  }
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!control) return;
  event.preventDefault();
  // A decision takes Enter as well, so that a stray key decides nothing.
  if (control.matches("a")) control.click();
  else control.focus();
});
document.addEventListener("change", (event) => {
  if (event.target.matches("select[name=project]")) event.target.form.submit();
});
// After Back, a browser may bring back the menu and the search field as they were left, beside the earlier list.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const each of document.querySelectorAll("select[name=project], input[name=q]")) each.form.reset();
});

// The address names the draft on show, so that Back and Reload never put another draft in its place.
const address = document.querySelector("[data-address]")?.dataset.address;
if (address) history.replaceState(null, "", address);

// The tab keeps what is typed into a form, until a page says that the server has saved it.
const recall = (key) => JSON.parse(sessionStorage.getItem(key));
const remember = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));
for (const { dataset } of document.querySelectorAll("[data-saved]")) {
  if (recall(dataset.saved)?.sent) sessionStorage.removeItem(dataset.saved);
}
for (const form of document.querySelectorAll("[data-keep]")) {
  const key = form.dataset.keep;
  const fields = [...form.querySelectorAll("[data-typed]")];
  if (!fields.length) continue;
  const keep = (sent) => remember(key, { sent, values: Object.fromEntries(fields.map((each) => [each.name, each.value])) });
  const kept = recall(key)?.values;
  if ("answersAForm" in document.body.dataset) keep(false);
  else if (kept) for (const field of fields) field.value = kept[field.name] ?? field.value;
  form.addEventListener("input", () => keep(false));
  form.addEventListener("submit", () => keep(true));
  form.querySelector("[data-discards]")?.addEventListener("click", () => sessionStorage.removeItem(key));
}

// A click can bring up a page that has a decision's button under the pointer. So a click on the same spot as the
// last one decides nothing, however late it comes, until the person has moved away, scrolled or pressed a key.
const SAME_SPOT = 16; // pixels
const isOnLastClick = ({ clientX, clientY }) => {
  const last = recall("click");
  return last !== null && Math.hypot(clientX - last.x, clientY - last.y) < SAME_SPOT;
};
const forgetClick = () => sessionStorage.removeItem("click");
for (const kind of ["keydown", "wheel", "pointercancel"]) document.addEventListener(kind, forgetClick, { passive: true });
document.addEventListener("pointermove", (event) => isOnLastClick(event) || forgetClick());
document.addEventListener("click", (event) => {
  if (!event.detail) return; // it came from the keyboard
  if (event.target.closest("[data-decides]") && isOnLastClick(event)) {
    event.preventDefault();
    document.querySelector(".hint").hidden = false;
  }
  remember("click", { x: event.clientX, y: event.clientY });
});
