import { targetOf } from "../dom.js";

const DRAG_THRESHOLD = 5;
const SCROLLING_EDGE = 70;

/**
 * A mouse drags by any part, and a finger by the grip, so that the page can still be scrolled.
 * @type {(item: HTMLElement, dropped: (x: number, y: number) => void) => void}
 */
export const draggable = (item, dropped) => {
  item.onpointerdown = (down) => {
    const isHeld =
      down.pointerType === "mouse" ? !targetOf(down, ".sy-round, a") : targetOf(down, ".sy-grip");
    if (down.button || !isHeld || item.closest("fieldset:disabled")) return;
    const held = new AbortController();
    const { signal } = held;
    /** @param {PointerEvent} event */
    const move = ({ pageX, pageY, clientY }) => {
      const [x, y] = [pageX - down.pageX, pageY - down.pageY];
      if (Math.hypot(x, y) > DRAG_THRESHOLD) item.classList.add("sy-dragged");
      if (!item.classList.contains("sy-dragged")) return;
      item.style.translate = `${x}px ${y}px`;
      scrollBy(
        0,
        12 * (Number(clientY > innerHeight - SCROLLING_EDGE) - Number(clientY < 2 * SCROLLING_EDGE)),
      );
    };
    /** @param {PointerEvent} event */
    const release = ({ type, clientX, clientY }) => {
      held.abort();
      item.style.translate = "";
      if (!item.classList.contains("sy-dragged")) return;
      item.classList.remove("sy-dragged");
      if (type === "pointerup") dropped(clientX, clientY);
    };
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", release, { signal });
    addEventListener("pointercancel", release, { signal });
  };
};
