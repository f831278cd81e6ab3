"use strict";
const search = document.getElementById("search");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKC").toLowerCase();
const index = (element, parts) => ({
  element,
  text: fold([element.dataset.spellings, ...parts.map((part) => part.textContent)].join(" ")),
});
const entries = all(".entry").map((element) => index(element, all(".text, .unit", element)));
const terms = all(".term").map((element) => index(element, []));

function unfold(element) {
  for (let head = element.parentElement; head.matches(".term"); head = head.parentElement) {
    head.hidden = false;
    head.open = true;
  }
}

function narrow(items, words, counter) {
  let found = 0;
  for (const { element, text } of items) {
    element.hidden = !words.every((word) => text.includes(word));
    if (element.hidden) continue;
    found += 1;
    if (words.length) unfold(element);
  }
  const output = document.getElementById(counter);
  if (output) output.value = words.length ? `${found} of ${items.length}` : found;
}

function filter() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  narrow(entries, words, "symbol-count");
  narrow(terms, words, "term-count");
  for (const section of all("#glossary section")) section.hidden = !section.querySelector(".entry:not([hidden])");
}

const targetOf = (link) => link && document.getElementById(link.hash.slice(1));

// The browser follows the link; its target only has to be on show by then.
document.addEventListener("click", (event) => {
  const target = targetOf(event.target.closest("a[href]"));
  if (!target) return;
  if (target.closest("[hidden]")) {
    search.value = "";
    filter();
  }
  unfold(target);
});

document.addEventListener("mouseover", (event) => {
  const link = event.target.closest("a.symbol");
  if (link && !link.title) {
    const target = targetOf(link);
    const parts = target.matches(".meaning") ? all(".text, .unit", target) : [];
    link.title = parts.map((part) => part.textContent).join(", ") || "No definition is in force here";
  }
});

search.addEventListener("input", filter);
filter();
