// The scene, which belongs to this browser, with its undo history. Listeners draw each reply.

import { Channel } from "./channel.js";
import { TAB, endpoint } from "./server.js";
import { say, showConnection, showProgress } from "./status.js";

const UNDO_DEPTH = 200;
const UNRECORDED = new Set(["orbit", "look", "set_private"]);
const FRESH_STARTS = new Set(["open_example", "go_to_step"]);

export class State extends EventTarget {
  scene = null;
  link = null;
  page = "explore";
  #undone = { undo: [], redo: [] };
  #start = null;
  #beforeLesson = null;
  #onServer = null;
  #channel;

  constructor() {
    super();
    const url = endpoint("socket", { tab: TAB }).href.replace(/^http/, "ws");
    this.#channel = new Channel(url, {
      compose: (request) => this.#compose(request),
      reply: (request, reply) => this.#receive(request, reply),
      progress: showProgress,
      connected: (isUp) => {
        this.#onServer = null;
        showConnection(isUp);
        if (isUp && this.scene && this.#channel.idle) this.refresh();
      },
    });
  }

  get idle() {
    return this.#channel.idle;
  }

  can(direction) {
    return this.#undone[direction].length > 0;
  }

  /** A live action is drawn but not kept. Each one applies to the scene from before the gesture. */
  dispatch(action, live = false) {
    this.#channel.send({ action, live, recorded: !UNRECORDED.has(action.type) });
  }

  /** `source` is {scene}, {link}, or {} for what the server was started on. */
  open(source) {
    this.#channel.send({ source: () => source, recorded: true, fresh: true });
  }

  refresh() {
    this.#channel.send({});
  }

  reset() {
    this.#channel.send({ source: () => ({ scene: this.#start }), recorded: true, fresh: true });
  }

  leaveLesson() {
    const source = () => (this.#beforeLesson ? { scene: this.#beforeLesson } : {});
    this.#channel.send({ source, recorded: true, fresh: true });
  }

  /** "undo" or "redo". The camera stays where it is. */
  travel(direction) {
    const source = () => {
      const scene = this.#undone[direction].at(-1);
      const { camera, data_camera } = this.scene.view;
      return scene && { scene: { ...scene, view: { ...scene.view, camera, data_camera } } };
    };
    this.#channel.send({ source, direction });
  }

  #compose({ action, live, source }) {
    const known = this.scene === this.#onServer ? { unchanged: true } : { scene: this.scene };
    const base = source ? source() : this.scene && known;
    this.#onServer = source ? null : this.scene;
    return base && { ...base, action, live, page: this.page };
  }

  #receive(request, reply) {
    if (reply.error) return this.#refused(request, reply.error);
    const before = this.scene;
    const fresh = request.fresh || FRESH_STARTS.has(request.action?.type);
    if (!request.live) {
      this.#remember(request, reply.scene);
      const stepped = ["name", "step"].some((key) => before?.lesson?.[key] !== reply.scene.lesson?.[key]);
      if (fresh || stepped) this.#start = reply.scene;
      if (reply.scene.lesson && before && !before.lesson) this.#beforeLesson = before;
      this.scene = this.#onServer = reply.scene;
      this.link = reply.link;
    }
    const detail = { reply, before, fresh, live: request.live, action: request.action };
    this.dispatchEvent(new CustomEvent("reply", { detail }));
  }

  #remember({ recorded, direction }, scene) {
    const { undo, redo } = this.#undone;
    if (direction) {
      this.#undone[direction].pop();
      (direction === "undo" ? redo : undo).push(this.scene);
    } else if (recorded && this.scene && JSON.stringify(scene) !== JSON.stringify(this.scene)) {
      undo.push(this.scene);
      undo.splice(0, undo.length - UNDO_DEPTH);
      redo.length = 0;
    }
  }

  #refused(request, error) {
    say(error, { stays: !request.action });
    this.#onServer = null;
    if (request.direction) this.#undone[request.direction].pop();
    // Draw the scene as it still is, in place of any live frames or typed text.
    if (this.scene && !request.live && (request.action || request.source)) this.refresh();
    if (!this.scene && Object.keys(request.source()).length) this.open({});
  }
}
