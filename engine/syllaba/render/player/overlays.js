// What opens over a screen: dialogs, and tips beside a term or a spot.

import { find, iconButton, make } from "./dom.js";
import { say } from "./words.js";

/** @type {(dialog: HTMLElement) => HTMLDialogElement} Gives it its ways to close. */
export const closable = (element) => {
  const dialog = /** @type {HTMLDialogElement} */ (element);
  const close = iconButton("wrong", say("close"), () => dialog.close());
  close.classList.add("sy-close");
  dialog.prepend(close);
  dialog.append(make("div", { class: "sy-unseen sy-announcer", role: "status" }));
  dialog.setAttribute("closedby", "any");
  return dialog;
};

/** @type {(label: string, ...content: Node[]) => HTMLDialogElement} It is gone once it is closed. */
export const openDialog = (label, ...content) => {
  const dialog = closable(make("dialog", { class: "sy-dialog", "aria-label": label }, ...content));
  dialog.onclose = () => dialog.remove();
  find(".sy-screen").append(dialog);
  dialog.showModal();
  return dialog;
};

const TIP_MARGIN = 12;

/** @type {(anchor: HTMLElement, content: HTMLElement) => void} */
export const openTip = (anchor, content) => {
  const label = content.firstElementChild?.textContent ?? "";
  const close = iconButton("wrong", say("close"), () => tip.hidePopover());
  const tip = make(
    "div",
    { class: "sy-tip", popover: "", role: "dialog", tabindex: "-1", "aria-label": label },
    content,
    close,
  );
  close.classList.add("sy-close");
  content.hidden = false;
  // A term within a tip has its own open where that one was.
  const box = anchor.getBoundingClientRect();
  (anchor.closest("dialog") ?? find(".sy-screen")).append(tip);
  tip.showPopover();
  const { clientWidth, clientHeight } = document.documentElement;
  const left = Math.min(
    box.left + (box.width - tip.offsetWidth) / 2,
    clientWidth - tip.offsetWidth - TIP_MARGIN,
  );
  const fitsBelow = box.bottom + tip.offsetHeight + 2 * TIP_MARGIN < clientHeight;
  const top = fitsBelow ? box.bottom + TIP_MARGIN : box.top - tip.offsetHeight - TIP_MARGIN;
  tip.style.left = `${scrollX + Math.max(TIP_MARGIN, left)}px`;
  tip.style.top = `${scrollY + Math.max(TIP_MARGIN, top)}px`;
  tip.focus({ preventScroll: true });
  anchor.setAttribute("aria-expanded", "true");
  tip.addEventListener("toggle", () => {
    if (tip.matches(":popover-open")) return;
    anchor.setAttribute("aria-expanded", "false");
    if (tip.contains(document.activeElement) || document.activeElement === document.body)
      anchor.focus({ preventScroll: true });
    tip.remove();
  });
  // Tab goes on from the anchor, and not from the end of the screen.
  tip.onkeydown = (event) => {
    if (event.key !== "Tab" || event.target !== (event.shiftKey ? tip : close)) return;
    event.preventDefault();
    tip.hidePopover();
  };
};
