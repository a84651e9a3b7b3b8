// The page can be read without this, one view after the other. With it, the address says what is shown:
// "#place?filter=words&open=id,id", where the place is a view or something in one.
const byId = (id) => document.getElementById(id);
const filter = byId("filter");
const views = [...document.querySelectorAll("main > section")].map((section) => ({
  section,
  tab: document.querySelector(`nav [href="#${section.id}"]`),
  groups: section.dataset.badges.split("|").map((group) => group.split(" ")),
  items: [...section.querySelectorAll(".item")].map(describe),
}));
let view = views[0];
let place = "";
// Typing adds one entry to the history, however many keys it takes.
let isTyping = false;
let hasStarted = false;

function describe(element) {
  const texts = [...element.querySelectorAll(".name, .headline, .folder, .sought")].map((each) => each.textContent);
  const ran = (element.dataset.ran ?? "").toLowerCase().split("\n");
  return { element, ran, badges: element.dataset.badges.split(" "), text: [...texts, ...ran].join("\n").toLowerCase() };
}

// Filtering

const words = () => filter.value.match(/(?:ran:)?"[^"]*"?|\S+/gi) ?? [];
const groupOf = (word) => view.groups.find((group) => group.includes(word.toLowerCase()));

// A badge's whole word is exact. Any other is looked for in names and errors and, unless quoted, in badges.
function testFor(word) {
  const text = word.toLowerCase().replace(/^ran:/, "").replaceAll('"', "");
  if (groupOf(word)) return (item) => item.badges.includes(text);
  if (/^ran:./i.test(word)) return (item) => item.ran.includes(text);
  return (item) => item.text.includes(text) || item.badges.some((badge) => badge.includes(word.toLowerCase()));
}

function applyFilter() {
  const tests = words().map(testFor);
  const chosen = words().map((word) => word.toLowerCase());
  let count = 0;
  for (const item of view.items) {
    const matches = tests.every((test) => test(item));
    if (item.element.hidden === matches) item.element.hidden = !matches;
    count += matches;
  }
  for (const group of view.section.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".item:not([hidden])");
  }
  for (const choice of view.section.querySelectorAll(".choices button")) {
    choice.setAttribute("aria-pressed", chosen.includes(choice.value));
  }
  view.section.classList.toggle("filtered", tests.length > 0);
  view.section.classList.toggle("only-missed", view.section.id === "coverage" && chosen.includes("missed"));
  byId("matches").value = `${count.toLocaleString("en")} of ${view.items.length.toLocaleString("en")}`;
  byId("nothing").hidden = count > 0 || !tests.length;
}

function toggleBadge(badge) {
  const isOn = words().some((word) => word.toLowerCase() === badge);
  const others = words().filter((word) => (isOn ? word.toLowerCase() !== badge : groupOf(word) !== groupOf(badge)));
  filter.value = (isOn ? others : [...others, badge]).join(" ");
}

// The address

function address() {
  const shown = view.items.map((item) => item.element).filter((element) => !element.hidden);
  const open = shown.filter((element) => element.open).map((element) => element.id);
  const target = byId(place);
  if (!target || target.closest(".item[hidden], details:not([open])")) place = open.at(-1) ?? view.section.id;
  const others = open.filter((id) => id !== byId(place).closest(".item")?.id);
  const query = [filter.value && `filter=${encodeURIComponent(filter.value)}`, others.length && `open=${others}`];
  return `#${place}${query.some(Boolean) ? "?" : ""}${query.filter(Boolean).join("&")}`;
}

const controls = [...document.querySelectorAll("a, button, input, summary, [tabindex]")];

// The focus, and a row with its height on the screen, since rows out of sight have no exact size to scroll by.
function position() {
  const index = view.items.findIndex(({ element }) => element.getBoundingClientRect().bottom > 0);
  const top = view.items[index]?.element.getBoundingClientRect().top;
  return { index, top, isAtTop: scrollY === 0, focus: controls.indexOf(document.activeElement) };
}

function remember() {
  view.tab.href = address();
  history.replaceState(position(), "", view.tab.href);
}

function follow() {
  const [, id, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const given = new URLSearchParams(query);
  const target = byId(id);
  view = views.find(({ section }) => section.contains(target)) ?? views[0];
  place = view.section.contains(target) ? id : "";
  for (const each of views) {
    each.section.hidden = each !== view;
    each.tab.setAttribute("aria-current", each === view);
  }
  const open = [target?.closest(".item")?.id, ...(given.get("open")?.split(",") ?? [])];
  for (const { element } of id ? view.items : []) element.toggleAttribute("open", open.includes(element.id));
  if (target?.matches("details")) target.open = true;
  isTyping = false;
  filter.value = given.get("filter") ?? "";
  applyFilter();
  if (id && !place) byId("matches").value = "That link leads to nothing in this run.";
  view.tab.href = address();
  scrollBack(place && target !== view.section ? target : null);
}

function scrollBack(target) {
  const { index, top, isAtTop, focus } = history.state ?? {};
  const row = view.items[index]?.element;
  if (row && !isAtTop) scrollBy(0, row.getBoundingClientRect().top - top);
  else if (target && !history.state) target.scrollIntoView();
  else scrollTo(0, 0);
  const next = [controls[focus], target?.querySelector("summary") ?? target, document.activeElement, view.section];
  const isUsable = (each) => each && each !== document.body && !each.closest("[hidden]");
  if (target || hasStarted) next.find(isUsable).focus({ preventScroll: true });
}

// Events

addEventListener("click", (event) => {
  const target = event.target.closest("button, a, .item > summary");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  isTyping = false;
  target.focus({ preventScroll: true });
  if (target.matches("summary")) {
    place = target.parentElement.id;
    target.parentElement.toggleAttribute("open");
    return remember();
  }
  remember();
  history.pushState(null, "", target.href);
  if (target.href) return follow();
  toggleBadge(target.value);
  refilter();
});

function refilter() {
  applyFilter();
  scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
  remember();
}

function measureToolbar() {
  document.body.style.setProperty("--toolbar", `${byId("toolbar").offsetHeight}px`);
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== filter) {
    event.preventDefault();
    filter.select();
    filter.focus();
  }
});
filter.addEventListener("input", () => {
  if (!isTyping) {
    history.replaceState(position(), "");
    history.pushState(null, "");
  }
  isTyping = true;
  refilter();
});
// A browser takes what is under the toolbar to be in view.
document.querySelector("main").addEventListener("keyup", ({ key, target }) => {
  const overlap = byId("toolbar").getBoundingClientRect().bottom + 4 - target.getBoundingClientRect().top;
  if (key === "Tab" && overlap > 0) scrollBy(0, -overlap);
});
addEventListener("popstate", follow);
addEventListener("scrollend", () => history.replaceState(position(), ""));
history.scrollRestoration = "manual";
filter.parentElement.hidden = false;
document.body.classList.add("scripted");
new ResizeObserver(measureToolbar).observe(byId("toolbar"));
measureToolbar();
for (const link of document.querySelectorAll("[data-filter]")) link.href += `?filter=${encodeURIComponent(link.dataset.filter)}`;
// A row that starts open is still so when its view is first chosen.
for (const { section, tab } of views) {
  const open = section.querySelector(".item[open]");
  if (open) tab.href += `?open=${open.id}`;
}
follow();
hasStarted = true;
