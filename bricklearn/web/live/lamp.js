// Moving a simulated lamp, by pointer or by arrow keys.

import { adjust, bindKeys } from "web/common/dom.js";

const NUDGE_CM = 4;

export class LampHandle {
  /** `move(x, y)` asks for the lamp to go there, and gives where it then stands. */
  constructor(arena, move) {
    Object.assign(this, { arena, move, enabled: false, dragging: false });
    adjust(arena.lamp, {
      onpointerdown: (event) => {
        this.dragging = this.enabled;
        if (this.enabled) arena.lamp.setPointerCapture(event.pointerId);
      },
      onpointermove: (event) => this.dragging && this.#carry(arena.pointAt(event)),
      onlostpointercapture: () => {
        this.dragging = false;
        arena.lampHeld = Boolean(this.sending);
      },
    });
    const nudge = (right, up) => () => {
      const { x, y } = this.wanted ?? arena.lampAt;
      if (this.enabled) this.#carry({ x: x + right * NUDGE_CM, y: y + up * NUDGE_CM });
    };
    bindKeys(arena.lamp, {
      ArrowLeft: nudge(-1, 0),
      ArrowRight: nudge(1, 0),
      ArrowUp: nudge(0, 1),
      ArrowDown: nudge(0, -1),
    });
  }

  enable(enabled) {
    this.enabled = enabled;
    const { lamp } = this.arena;
    lamp.classList.toggle("movable", enabled);
    const control = {
      tabindex: 0,
      role: "application",
      "aria-label": "The lamp. Move it with the arrow keys.",
    };
    if (enabled) adjust(lamp, control);
    else for (const name of Object.keys(control)) lamp.removeAttribute(name);
  }

  /** One request at a time, always for the newest place. */
  async #carry(place) {
    this.wanted = place;
    if (this.sending) return;
    this.sending = this.arena.lampHeld = true;
    for (let sent = null; sent !== this.wanted;) {
      sent = this.wanted;
      const stands = await this.move(sent.x, sent.y);
      if (stands) this.arena.placeLamp(stands.x, stands.y);
    }
    this.wanted = null;
    this.sending = false;
    this.arena.lampHeld = this.dragging;
  }
}
