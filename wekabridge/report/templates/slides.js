// One slide at a time, by the keys and the pager.

/** Whether a control has a use for this key. Page Up and Page Down, a remote's, are never its. */
function takesKey(control, key) {
  if (control.matches("select")) return !key.startsWith("Page");
  if (control.matches("input")) return /^(Arrow|Home|End)/.test(key);
  return control.matches("button, summary") && key === " ";
}

function startSlides(slides) {
  const pager = document.querySelector(".pager");
  const moves = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1, " ": 1 };
  Object.assign(moves, { Home: -slides.length, End: slides.length });
  const current = () =>
    Math.max(
      0,
      slides.findIndex((slide) => `#${slide.id}` === location.hash),
    );

  function show() {
    const at = current();
    for (const slide of slides) slide.classList.toggle("current", slide === slides[at]);
    pager.querySelector("output").textContent = `${at + 1} / ${slides.length}`;
    slides[at].focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  function move(by) {
    location.hash = slides[Math.min(slides.length - 1, Math.max(0, current() + by))].id;
    show();
  }

  // A control keeps its keys only if the keyboard led to it. After a click, they turn the page.
  let isTabbing = false;
  addEventListener("pointerdown", () => {
    isTabbing = false;
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "Tab") isTabbing = true;
    if (key === "Escape") slides[current()].focus();
    if (isTabbing && takesKey(target, key)) return;
    if (key.toLowerCase() === "c") {
      event.preventDefault();
      pager.querySelector("a").click();
    } else if (key in moves) {
      event.preventDefault();
      move(key === " " && event.shiftKey ? -1 : moves[key]);
    }
  });
  addEventListener("hashchange", show);
  for (const button of pager.querySelectorAll("button")) {
    button.addEventListener("click", () => move(Number(button.dataset.move)));
  }
  document.body.classList.add("paged");
  pager.hidden = false;
  show();
}

if (document.querySelector(".slide")) startSlides([...document.querySelectorAll(".slide")]);
