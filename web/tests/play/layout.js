/** Runs in the page. It lists what is off the screen, covered, or too small to read. */
export function layoutFaults() {
  const faults = [];
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = document.documentElement;
  if (scrollWidth > clientWidth || scrollHeight > clientHeight) faults.push("The page scrolls.");
  const needed =
    ".stage .spot, .prompt :is(button, p), .move-form .primary, .news p, .star-chart, [role=timer], .game > header button";
  for (const element of document.querySelectorAll(needed)) {
    if (!element.checkVisibility()) continue;
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isShownAt = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
    if (left < 0 || right > clientWidth || !isShownAt(top + 5) || !isShownAt(bottom - 5))
      faults.push(`Not in view: ${element.ariaLabel ?? element.textContent}`);
  }
  const texts = document.createTreeWalker(document.querySelector(".game"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (element.checkVisibility() && parseFloat(getComputedStyle(element).fontSize) < 11)
      faults.push(`Too small: ${element.textContent}`);
  }
  return faults;
}
