// The page can be read without this. It adds the filter, and opens what a link points at.
const filter = document.getElementById("filter");
const items = [...document.querySelectorAll(".item")].map((element) => {
  const heading = element.querySelector("summary") ?? element;
  return { element, words: `${heading.textContent} ${element.dataset.words ?? ""}`.toLowerCase() };
});

function applyFilter() {
  const wanted = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const { element, words } of items) {
    element.hidden = !wanted.every((word) => words.includes(word));
  }
  const view = [...document.querySelectorAll("main > section")].find((section) => section.offsetParent);
  const count = (selector) => view.querySelectorAll(selector).length;
  document.getElementById("matches").textContent = wanted.length
    ? `${count(".item:not([hidden])")} of ${count(".item")} match the filter.`
    : "";
}

function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest(".item[hidden]")) filter.value = "";
  if (target?.matches("details")) target.open = true;
  applyFilter();
  if (target?.matches("section")) scrollTo(0, 0);
  else target?.scrollIntoView();
}

filter.hidden = false;
filter.addEventListener("input", applyFilter);
addEventListener("hashchange", followLink);
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== filter) {
    event.preventDefault();
    filter.select();
    filter.focus();
  }
});
followLink();
