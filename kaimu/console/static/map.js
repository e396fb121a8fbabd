// The server draws the map. This only works out which view to ask it for: `zoom,x,y` on the unit square.

const TILE = 256;
const CLOSEST_ZOOM = 18;
const LEAST_DRAG = 5;

export function makeMapMovable(show) {
  const canvasOf = (event) => event.target.closest?.("[data-view] > .canvas");
  let drag = null;

  // Brings the point that is this many screen pixels from the centre to the centre.
  function move(canvas, across, down, zoomSteps) {
    const [zoom, x, y] = canvas.parentElement.dataset.view.split(",").map(Number);
    const scale = TILE * 2 ** zoom * canvas.getScreenCTM().a;
    const url = new URL(location.href);
    url.searchParams.set("view", [Math.min(zoom + zoomSteps, CLOSEST_ZOOM), x + across / scale, y + down / scale]);
    url.searchParams.delete("after");
    show(url);
  }

  document.addEventListener("pointerdown", (event) => {
    const canvas = canvasOf(event);
    drag = canvas && event.button === 0 ? { canvas, x: event.x, y: event.y } : null;
  });

  document.addEventListener("pointermove", (event) => {
    if (!drag || Math.hypot(event.x - drag.x, event.y - drag.y) < LEAST_DRAG) return;
    // Capturing also keeps a drag that began on a pin from being a click on it.
    drag.canvas.setPointerCapture(event.pointerId);
    drag.canvas.style.translate = `${event.x - drag.x}px ${event.y - drag.y}px`;
  });

  document.addEventListener("pointerup", (event) => {
    if (drag?.canvas.style.translate) move(drag.canvas, drag.x - event.x, drag.y - event.y, 0);
    drag = null;
  });

  // The browser has taken the gesture, to scroll the page.
  document.addEventListener("pointercancel", () => {
    drag?.canvas.style.removeProperty("translate");
    drag = null;
  });

  document.addEventListener("dragstart", (event) => canvasOf(event) && event.preventDefault());

  document.addEventListener("dblclick", (event) => {
    const canvas = canvasOf(event);
    if (!canvas) return;
    const box = canvas.getBoundingClientRect();
    move(canvas, event.x - box.x - box.width / 2, event.y - box.y - box.height / 2, 2);
  });
}
