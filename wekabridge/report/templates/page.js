// What every page has: a button to copy each block of code, and folds that open for print.

function addCopyButton(code) {
  const button = document.querySelector("#copy").content.firstElementChild.cloneNode();
  const { ariaLabel } = button;
  button.addEventListener("click", async () => {
    // Where the browser keeps its clipboard shut, the selection is there to be copied by hand.
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
    } catch {
      return;
    }
    getSelection().removeAllRanges();
    button.ariaLabel = button.dataset.done;
    setTimeout(() => Object.assign(button, { ariaLabel }), 2000);
  });
  code.prepend(button);
}

/** Paper cannot be clicked, so what is folded is opened for it. */
function unfoldForPrint() {
  const closed = [...document.querySelectorAll(".folded:not([open])")];
  const setOpen = (open) => {
    for (const details of closed) details.open = open;
  };
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}

document.querySelectorAll("pre").forEach(addCopyButton);
addEventListener("beforeprint", unfoldForPrint);
