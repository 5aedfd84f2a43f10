import { clamp, drag, h, pressed } from "../dom.js";
import { placed } from "../parts/cards.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";

const SMALLEST = 0.02;
const STEP = 0.02;

/** Lets the viewer draw on a picture. `done` gets the area, or nothing for the whole picture. */
export function drawBox(source, area, done) {
  let box;
  const outline = h("div.drawn");
  const set = (next) => {
    box = next;
    Object.assign(outline.style, placed(box));
  };

  const onpointerdown = (event) => {
    const before = box;
    let corner;
    const stretch = (x, y) => {
      corner ??= [x, y];
      const [left, top] = corner;
      set([Math.min(left, x), Math.min(top, y), Math.abs(x - left), Math.abs(y - top)]);
    };
    drag(event, surface, stretch, () => Math.min(box[2], box[3]) < SMALLEST && set(before));
  };

  const nudge = (across, down) => (event) => {
    const [x, y, width, height] = box;
    const [dx, dy] = [across * STEP, down * STEP];
    if (event.shiftKey) {
      set([x, y, clamp(width + dx, SMALLEST, 1 - x), clamp(height + dy, SMALLEST, 1 - y)]);
    } else set([clamp(x + dx, 0, 1 - width), clamp(y + dy, 0, 1 - height), width, height]);
  };

  const finish = (result) => {
    dialog.close();
    done(result);
  };
  const keys = {
    ArrowLeft: nudge(-1, 0),
    ArrowRight: nudge(1, 0),
    ArrowUp: nudge(0, -1),
    ArrowDown: nudge(0, 1),
    Enter: () => finish(box),
  };
  const image = h("img", { src: source, alt: "", draggable: "false" });
  image.addEventListener("load", () => {
    surface.style.setProperty("--shape", image.naturalWidth / image.naturalHeight);
  });
  const surface = h(
    "div.drawing",
    {
      role: "application",
      "aria-label": "The box. Arrow keys move it, and with Shift they resize it.",
      tabindex: 0,
      onpointerdown,
      onkeydown: (event) => pressed(event, keys),
    },
    image,
    outline,
  );
  set(area ?? [0.25, 0.25, 0.5, 0.5]);
  const dialog = openDialog(
    "Draw a box round the object",
    [h("p", null, "Drag on the picture, or use the arrow keys, with Shift to resize."), surface],
    [
      button("Use the whole picture", () => finish()),
      button("Find this object", () => finish(box), { symbol: "search", kind: "primary" }),
    ],
    "wide",
  );
  surface.focus();
}
