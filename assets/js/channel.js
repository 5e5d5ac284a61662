// The socket that carries a drag. One move is in flight, and only the newest waits.

import { RETRY_MS, transport } from "./server.js";
import { showConnection, showProgress } from "./status.js";

const LOST_MS = 10_000;

export class Channel {
  #socket = null;
  #waiting = null;
  #inFlight = null;
  #sceneOnServer = null;
  #lostTimer = 0;

  /** `on` has frame(reply, move) and reconnected(). */
  constructor(on) {
    this.on = on;
    this.#connect();
  }

  get idle() {
    return !this.#inFlight && !this.#waiting;
  }

  /** `move` is {scene, action, page}. */
  send(move) {
    this.#waiting = move;
    this.#pump();
  }

  #connect(isAgain = false) {
    const socket = (this.#socket = transport.openSocket());
    socket.onopen = () => {
      showConnection(this, true);
      if (isAgain) this.on.reconnected();
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lost();
  }

  #lost() {
    clearTimeout(this.#lostTimer);
    Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#waiting = this.#inFlight = this.#sceneOnServer = null;
    showConnection(this, false);
    setTimeout(() => this.#connect(true), RETRY_MS);
  }

  #receive(message) {
    clearTimeout(this.#lostTimer);
    if ("progress" in message) return showProgress(message.progress);
    const move = this.#inFlight;
    this.#inFlight = null;
    if (message.error) this.#sceneOnServer = null;
    // The server can start on the next frame while this one is drawn.
    this.#pump();
    this.on.frame(message, move);
  }

  #pump() {
    if (this.#socket.readyState !== WebSocket.OPEN) this.#waiting = null;
    if (this.#inFlight || !this.#waiting) return;
    const { scene, ...rest } = (this.#inFlight = this.#waiting);
    this.#socket.send(JSON.stringify(scene === this.#sceneOnServer ? rest : { scene, ...rest }));
    this.#waiting = null;
    this.#sceneOnServer = scene;
    if (transport.canBeLost) this.#lostTimer = setTimeout(() => this.#lost(), LOST_MS);
  }
}
