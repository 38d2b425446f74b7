// Appended to the report of large_class.py: uses it, and leaves the outcome in the title.
{
  const loaded = performance.now();
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
  const names = () => all("#rows .who").map((who) => who.title);
  const shown = () => all("#detail")[0].innerText;
  /** @param {unknown} holds @param {string} what */
  const expect = (holds, what) => {
    if (!holds) throw new Error(what);
  };
  let slowest = 0;
  /** @param {string} selector @param {object} change @param {Event} event */
  const act = (selector, change, event) => {
    const start = performance.now();
    Object.assign(all(selector)[0], change).dispatchEvent(event);
    document.body.getBoundingClientRect();
    slowest = Math.max(slowest, performance.now() - start);
  };

  const use = () => {
    expect(all("#facts")[0].innerText.startsWith("1,000 submissions · 100 tests"), "the heading");
    expect(names().length < 60 && all("#rows b").length === 100 * names().length, "only rows in sight");
    expect(all("#scores i").length === 11 && all("#hardest div").length === 6, "the charts");

    act("#rows .who", {}, new Event("click"));
    expect(shown().startsWith("<img src=x") && shown().includes("/script>"), "markup stays text");
    expect(all("img[src=x]").length === 0, "markup makes no element");

    act("#grid", { scrollTop: 1e6 }, new Event("scroll"));
    expect(names().at(-1) === "student-999", "the last row can be reached");
    act("#search", { value: "STUDENT-77" }, new Event("input"));
    expect(names().length === 11, "search");
    act("#search", { value: "" }, new Event("input"));
    act("#order", { value: "lowest" }, new Event("change"));
    expect(names()[0].startsWith("<img"), "the lowest score comes first");
    act("#legend .WA", {}, new Event("click"));
    expect(!names()[0].startsWith("<img"), "a verdict filters");
    act("#grid", {}, new KeyboardEvent("keydown", { key: "ArrowDown" }));
    expect(shown().startsWith(names()[1]) && shown().includes("First failure"), "the arrow keys");
  };

  try {
    use();
    // The page's load event waits for the picture that is now shown.
    addEventListener("load", () => {
      const isDrawn = /** @type {HTMLImageElement | null} */ (document.querySelector("#detail img"))?.naturalWidth;
      const times = `loaded in ${Math.round(loaded)} ms, slowest action ${Math.round(slowest)} ms`;
      document.title = isDrawn ? `passed: ${times}` : "failed: the picture";
    });
  } catch (error) {
    document.title = `failed: ${error}`;
  }
}
