"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

function episodeTable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headers = [...table.tHead.rows[0].cells];
  const [line, flag, text] = ["line", "flag", "text"].map((name) => byId(`filter-${name}`));
  const words = new Map(rows.map((row) => [row, row.textContent.toLowerCase()]));
  const collator = new Intl.Collator("en", { numeric: true });

  function filter() {
    const wanted = text.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      row.hidden = !(
        (!line.value || row.dataset.line === line.value) &&
        (!flag.value || row.dataset.flags.split(" ").includes(flag.value)) &&
        wanted.every((word) => words.get(row).includes(word))
      );
    }
    byId("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  }

  // A missing figure is not a low one: it comes last in either direction.
  function sort(header, sign) {
    const cell = (row) => row.cells[header.cellIndex];
    const byText = (a, b) => sign * collator.compare(cell(a).textContent, cell(b).textContent);
    const byValue = (a, b) => {
      const [x, y] = [cell(a).dataset.value, cell(b).dataset.value];
      return x && y ? sign * (x - y) : !x - !y;
    };
    body.replaceChildren(...rows.sort(header.dataset.column ? byValue : byText));
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  }

  for (const header of headers) {
    header.addEventListener("click", () =>
      sort(header, header.getAttribute("aria-sort") === "ascending" ? -1 : 1),
    );
  }
  for (const control of [line, flag, text]) control.addEventListener("input", filter);
  for (const link of all("[data-show]")) {
    link.addEventListener("click", () => {
      [line.value, flag.value, text.value] = [link.dataset.show, "", ""];
      filter();
      sort(table.querySelector("[data-column=reward]"), 1);
    });
  }
  addEventListener("pageshow", filter); // going back restores the controls
}

function steps(button) {
  let expanded = false;
  button.addEventListener("click", () => {
    expanded = !expanded;
    for (const fold of all("#steps details")) fold.open = expanded;
    byId("steps").classList.toggle("expanded", expanded);
    button.textContent = expanded ? "Collapse all" : "Expand all";
  });
  function openLinkedStep() {
    const output = byId(location.hash.slice(1))?.querySelector(":scope > .call > .output");
    if (output) output.open = true;
  }
  addEventListener("hashchange", openLinkedStep);
  openLinkedStep();
}

if (byId("episode-table")) episodeTable(byId("episode-table"));
if (byId("expand")) steps(byId("expand"));
