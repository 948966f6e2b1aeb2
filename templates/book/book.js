"use strict";
const [search, found, showMap, pan, sheet] = ["search", "found", "show-map", "pan", "sheet"].map(
  (id) => document.getElementById(id),
);
const cells = new Map([...sheet.querySelectorAll("a")].map((a) => [a.getAttribute("href").slice(1), a]));
const MOST_HIGHLIGHTED = 100;

// Search

const fold = (words) =>
  words.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").replace(/ł/g, "l");

function wordsOf(element) {
  // An entry's neighbours are not what it is about.
  const parts = element.matches("article, tr") ? [...element.children] : [element];
  return fold(parts.filter((part) => !part.matches(".around")).map((part) => part.textContent).join(" "));
}

let passages;

function filter() {
  passages ??= [...document.querySelectorAll("article, section:not(.index) > p:not(.subtitle), tr")].map(
    (element) => ({ element, words: wordsOf(element) }),
  );
  const terms = fold(search.value).split(/\s+/).filter(Boolean);
  const hits = [];
  for (const { element, words } of passages) {
    const hit = terms.every((term) => words.includes(term));
    element.classList.toggle("miss", !hit);
    cells.get(element.id)?.classList.toggle("hit", hit && terms.length > 0);
    if (hit) hits.push(element);
  }
  const sections = new Set(hits.map((element) => element.closest("section")));
  for (const section of document.querySelectorAll("section")) {
    section.classList.toggle("miss", !sections.has(section));
  }
  document.body.classList.toggle("searching", terms.length > 0);
  found.textContent = terms.length ? `${hits.length || "Nothing"} found.` : "";
  highlight(terms.length ? hits.slice(0, MOST_HIGHLIGHTED) : [], terms);
  return terms.length ? hits : [];
}

function highlight(elements, terms) {
  if (!CSS.highlights) return;
  const marks = new Highlight();
  for (const element of elements) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const words = fold(node.data);
      for (const term of words.length === node.length ? terms : []) {
        for (let at = words.indexOf(term); at >= 0; at = words.indexOf(term, at + term.length)) {
          const ends = { startOffset: at, endOffset: at + term.length };
          marks.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
        }
      }
    }
  }
  CSS.highlights.set("found", marks);
}

search.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});

search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const entries = filter().filter((element) => element.matches("article"));
  const wanted = fold(search.value.trim());
  const named = entries.find((entry) => fold(entry.querySelector("h3").textContent).includes(wanted));
  const entry = named ?? entries[0];
  if (!entry) return;
  search.blur();
  leaveSearchAndMap();
  location.hash = entry.id;
  entry.scrollIntoView();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") setMap(false);
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

// A link may lead to something that the search has hidden, or that the map covers.
function leaveSearchAndMap() {
  if (search.value) {
    search.value = "";
    filter();
  }
  setMap(false);
}

document.addEventListener("click", (event) => {
  if (event.target.closest("a")) leaveSearchAndMap();
});

// Map

function setMap(open) {
  document.body.classList.toggle("mapping", open);
  showMap.setAttribute("aria-expanded", open);
}

function zoom(width) {
  const [x, y] = [
    (pan.scrollLeft + pan.clientWidth / 2) / pan.scrollWidth,
    (pan.scrollTop + pan.clientHeight / 2) / pan.scrollHeight,
  ];
  const largest = 220 * sheet.dataset.hexes;
  const whole = Math.min(pan.clientWidth, (pan.clientHeight * sheet.clientWidth) / sheet.clientHeight);
  sheet.style.width = `${Math.min(largest, Math.max(whole || 0, width))}px`;
  pan.scrollTo(x * pan.scrollWidth - pan.clientWidth / 2, y * pan.scrollHeight - pan.clientHeight / 2);
}

function markHere() {
  sheet.querySelector(".here")?.classList.remove("here");
  const cell = cells.get(location.hash.slice(1));
  if (!cell) return;
  cell.classList.add("here");
  const [box, frame] = [cell.getBoundingClientRect(), pan.getBoundingClientRect()];
  const inSight =
    box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
  if (inSight) return;
  pan.scrollBy(
    box.x + box.width / 2 - frame.x - frame.width / 2,
    box.y + box.height / 2 - frame.y - frame.height / 2,
  );
}

showMap.addEventListener("click", () => setMap(!document.body.classList.contains("mapping")));
for (const button of document.querySelectorAll("#zoom button")) {
  button.addEventListener("click", () => zoom(sheet.clientWidth * button.dataset.by));
}
addEventListener("hashchange", markHere);
addEventListener("load", () => {
  zoom(72 * sheet.dataset.hexes); // a hex whose number can be read
  markHere();
});
